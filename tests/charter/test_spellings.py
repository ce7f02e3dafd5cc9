"""A check stops a command however it is spelt, and nothing that only looks like it."""

import json
import random
import shlex
import subprocess
from fnmatch import fnmatchcase
from pathlib import Path

import pytest
from hosts import repository
from machines import bare
from support import git, posix_only

from memtool.charter import programs
from memtool.charter.checks import Check
from memtool.charter.matching import Call, stopping

# Each glob, with lines that it stops after a `+` and lines that it lets through after a `-`.
SPELLINGS = """
git push *--force*
+ git push -uf origin dev | git push origin +dev | git push origin +HEAD:main | git --no-pager -C x push -f
+ git push --mirror | git push origin -f | git.exe push -f
- git push --follow-tags | git push -o f origin | git push -of | git fetch -f | git stash push -f | git push origin a+b
git push* -f*
+ git push --force | git push -uf | git push origin +dev
- git push --follow-tags | git push origin my-fix
git push --force *
+ git push origin dev --force | git push -fu
- git push --force-with-lease | git push --force-if-includes --force-with-lease=a:b
git push --force
+ git push -f | git -c a=b push -f
- git push -f origin | git push
git push origin main *
+ git push -u origin main | git push origin HEAD:main | git push origin +main | git push origin dev refs/heads/main
+ git push origin :main | git push origin dev:refs/heads/main
- git push origin main:dev | git push origin maintenance | git push upstream main | git push origin feature/main
- git push -o main origin dev | git pull origin main
git push * main
+ git push origin HEAD:main | git push origin main --tags
- git push origin main:dev
git push *--delete*
+ git push origin :old | git push -d origin old
- git push origin a:b
git commit *--no-verify*
+ git commit -n -m x | git commit -anm x | git commit -m x -n | git commit --no-verif | git commit -nm"a b"
- git commit -m -n | git commit -mn | git commit -am 'use -n' | git log -n 3 | git commit -uno | git commit -- -n
- git commit --no-edit | git commit -m"no way"
*--no-verify*
+ git commit -n
- git push -n | git merge -n | head -n 1
git clean -fd *
+ git clean -df | git clean -xfd | git clean --force -d
- git clean -nd | git clean -f -e d
git branch -D *
+ git branch --delete --force a | git branch -df a
- git branch -d a | git branch -f a
git checkout -- . *
+ git checkout . | git checkout HEAD -- ./
- git checkout main | git checkout -- a.py
git checkout -- *
+ git checkout HEAD -- a.py
- git checkout main
git add -A *
+ git add --all | git add -vA
- git add a | git commit -a
git stash
- git stash list | git stash -u
rm -rf *
+ rm -fr a | rm -r -f a | rm -Rf a | rm --recursive --force a | rm a -r --force | /bin/rm -vfr a | rm --rec -f a
+ find . -exec rm -fr {} + | sudo -u me rm -fr a
- rm -r a | rm -f a | rm -- -rf | git rm -rf a | pnpm rm -r -f a | rmdir -p a
rm* -rf*
+ rm -fr a
rm -rf ~ *
+ rm -fr $HOME | rm -rf a ~/ | rm -rf ~/*
- rm -rf ~/a
sudo rm -rf *
+ sudo -u me rm -fr a
- rm -fr a | sudo rm a | sudo grep -rf rm
chmod 777 *
+ chmod -R 0777 a | chmod a+rwx a
- chmod 755 a
kill -9 *
+ kill -KILL 1 | kill -s KILL 1
- kill 9 | kill -19 1
kubectl delete *
+ kubectl -n prod delete pod x | kubectl --context=a --unheard-of b delete pod x | kubectl -nprod delete pod x
- kubectl get pod delete | kubectl -n delete get pods | kubectl auth can-i delete pods | kubectl -A get delete
kubectl delete namespace *
+ kubectl delete ns a | kubectl delete --wait=false ns/a
- kubectl delete pod a -n namespace
kubectl * -n prod *
+ kubectl get pods --namespace=prod | kubectl -nprod apply -f a
- kubectl -n dev get pod prod
terraform destroy *
+ terraform -chdir=infra destroy | terraform apply -destroy | terraform apply --destroy -auto-approve
- terraform plan -destroy | terraform apply | tofu destroy
terraform apply -auto-approve *
+ terraform apply -var a=b --auto-approve
helm uninstall *
+ helm -n prod delete a | helm del a
- helm list uninstall
aws s3 rm *--recursive*
+ aws --profile prod s3 rm s3://a --recursive | aws s3 --region=x rm --recursive s3://a
- aws s3 ls --recursive rm | aws s3 rm s3://a/b
gh pr merge *
+ gh -R a/b pr merge 1 | gh pr --repo a/b merge
- gh pr view merge
docker compose down -v *
+ docker compose -f dev.yml down -v | docker compose down --volumes | docker-compose -p a down -t 1 -v
- docker compose down | docker compose -f down up -v | docker compose run -v a:b web down
docker rm -f *
+ docker container rm --force a | docker -H x rm -vf a
- docker rmi -f a | docker exec a rm -f b
docker run *--volume*
+ docker run --rm -it -v a:b image
- docker run --rm image pytest -v
docker-compose *
- docker compose up
npm publish *
+ npm -w web publish | npm --workspace=web publish | corepack npm publish
- npm run publish | npm --silent run publish | pnpm publish | npm view publish
npm install -g *
+ npm i --global a | npm -g add a | npm install --location=global a
- npm install a | npm ls -g
pnpm publish *
+ pnpm -r --filter web publish
- pnpm run publish
pnpm run deploy:prod *
+ pnpm deploy:prod | pnpm -C web deploy:prod
yarn install *
+ yarn | yarn --immutable
- yarn --version | yarn test
yarn add *
+ yarn workspace web add a | yarn --cwd web add a
pip install *
+ pip3 install a | python3.12 -m pip -q install a | .venv/bin/pip install a | uv run pip install a
- uv pip install a | pip show install | pipx install a
pip install requests *
+ pip install -U flask requests==2.0
prisma migrate reset *
+ pnpm exec prisma migrate reset | npx -y prisma@5 migrate reset | yarn prisma migrate reset | bunx prisma migrate reset
+ npm exec -- prisma migrate reset | dotenv -e .env -- prisma migrate reset | pnpm --filter db prisma migrate reset
- prisma migrate dev --name reset | pnpm add prisma migrate reset
rails db:drop *
+ bundle exec rails db:drop | bin/rails db:create db:drop
python manage.py flush *
+ python3 ./manage.py flush --noinput | uv run python -u manage.py flush
- python manage.py help flush
scripts/deploy.sh *
+ bash scripts/deploy.sh | sh -x ./scripts/deploy.sh prod
- cat scripts/deploy.sh | other/deploy.sh
unheard-of deploy --env prod *
+ unheard-of --token a deploy --env=prod | unheard-of deploy -v --env prod
- unheard-of deploy --env dev | unheard-of status deploy --env prod
"""


def examples():
    glob = ""
    for line in SPELLINGS.strip().splitlines():
        if line[:2] in ("+ ", "- "):
            yield from ((glob, command, line[0] == "+") for command in line[2:].split(" | "))
        else:
            glob = line


def stops(glob, line):
    call = Call("/project", "Bash")
    call.runs(line)
    return stopping([Check("deny", "command", glob)], call, ["/project"]) is not None


@pytest.mark.parametrize("is_stopped", [True, False])
def test_other_spellings_are_stopped_and_other_commands_are_not(is_stopped):
    chosen = [(glob, line) for glob, line, expected in examples() if expected == is_stopped]
    assert [(glob, line) for glob, line in chosen if stops(glob, line) != is_stopped] == []


def test_a_glob_stops_every_command_whose_text_it_matches():
    """That was all that a glob meant in earlier releases."""
    chance, matched = random.Random(28), 0
    lines = [shlex.split(line) for _, line, _ in examples()]
    vocabulary = sorted({word for words in lines for word in words if " " not in word})
    for _ in range(1500):
        program, *rest = [word for word in chance.choice(lines) if " " not in word]
        words = [program, *chance.sample(rest + chance.sample(vocabulary, 2), len(rest))]
        glob = " ".join(words)
        for _ in range(chance.randint(0, 3)):
            start = chance.randint(0, len(glob))
            glob = glob[:start] + chance.choice("**?") + glob[start + chance.randint(0, 6) :]
        if fnmatchcase(" ".join(words), glob):
            matched += 1
            wrapper = chance.choice(["", "sudo -u me ", "timeout 5 ", "uv run ", "python -m ", "true && "])
            assert stops(glob, wrapper + shlex.join(words)), (glob, words)
    assert matched > 500


@posix_only
def test_a_push_is_stopped_just_when_git_really_forces_it(tmp_path):
    shop, remote = repository(tmp_path / "shop"), bare(tmp_path / "remote.git")
    git(shop, "remote", "add", "origin", str(remote))
    git(shop, "push", "-q", "origin", "main")
    git(shop, "commit", "-q", "--amend", "-m", "Other")
    chance, outcomes = random.Random(28), set()
    for _ in range(40):
        options = chance.sample(["-f", "-qf", "-vu", "--force", "--follow-tags", "--no-verify", "-q", "--thin"], 2)
        words = ["origin", chance.choice(["main", "+main", "HEAD:main", "+HEAD:refs/heads/main", "main:main"])]
        for option in options:
            words.insert(chance.randint(0, len(words)), option)
        words = ["git", *chance.choice([[], ["-c", "a.b=c"], ["--no-pager"]]), "push", "--dry-run", *words]
        outcomes.add(is_forced := subprocess.run(words, cwd=shop, capture_output=True).returncode == 0)
        assert stops("git push *--force*", shlex.join(words)) == is_forced, words
    assert outcomes == {True, False}


def test_the_data_has_only_the_keys_that_are_described():
    entries = json.loads(Path(programs.__file__).with_suffix(".json").read_text(encoding="utf-8"))
    assert {key for entry in entries.values() for key in entry if f"\n    {key} " not in programs.__doc__} == set()
