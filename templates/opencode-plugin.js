// memtool's plugin for OpenCode. `memtool connect opencode` writes it, and `memtool disconnect opencode` removes it.
// It only passes events to `memtool hook`, in the form that Claude Code gives them.
import { spawn } from "node:child_process"
import { existsSync } from "node:fs"
import { join } from "node:path"

const COMMAND = []
const CANNOT_START = ""
const WAIT_MS = 10000
const LISTING_MS = 1000

// OpenCode 1 calls `server`, and OpenCode 2 calls `setup`.
export default { id: "memtool", server: forOpenCode1, setup: forOpenCode2 }

// Gives the hook's answer. It always exits 0, so any other end means that memtool could not start.
function hook(event, variables) {
  return new Promise((resolve) => {
    const env = { ...process.env, ...variables }
    const options = { env, stdio: ["pipe", "pipe", "ignore"], timeout: WAIT_MS, windowsHide: true }
    const child = spawn(COMMAND[0], COMMAND.slice(1), options)
    let output = ""
    child.stdout.setEncoding("utf8").on("data", (text) => (output += text))
    child.on("error", () => resolve({ cannotStart: true }))
    child.on("close", (status) => {
      if (status) return resolve({ cannotStart: true })
      try {
        resolve(JSON.parse(output).hookSpecificOutput ?? {})
      } catch {
        resolve({})
      }
    })
    child.stdin.on("error", () => {})
    child.stdin.end(JSON.stringify(event))
  })
}

const call = (tool, args, id) => ({ tool_name: tool, tool_input: args, tool_use_id: id })

// The sessions of one folder. Each is briefed when it is first heard of.
class Sessions {
  opened = new Map()
  prompts = new Map()
  // OpenCode does not wait for what its events send, so that is kept in order by this.
  pending = Promise.resolve()

  constructor({ directory, parentOf, warn = () => {}, variables = {} }) {
    Object.assign(this, { directory, parentOf, warn, variables })
  }

  get(id) {
    if (!this.opened.has(id)) this.opened.set(id, this.open(id))
    return this.opened.get(id)
  }

  async open(id) {
    const parent = await this.parentOf(id).catch(() => undefined)
    const ids = parent ? { session_id: (await this.get(parent)).ids.session_id, agent_id: id } : { session_id: id }
    const send = (name, fields) => hook({ hook_event_name: name, cwd: this.directory, ...ids, ...fields }, this.variables)
    const briefing = send(parent ? "SubagentStart" : "SessionStart", { source: "startup" })
    if ((await briefing).cannotStart && !parent) this.warn(`memtool: ${CANNOT_START}.`)
    return { ids, send, briefing }
  }

  async send(id, name, fields) {
    await this.pending
    return (await this.get(id)).send(name, fields)
  }

  sendUnawaited(id, name, fields) {
    this.pending = this.send(id, name, fields)
  }

  // Gives what is offered on the prompt.
  async prompted(id, messageID, prompt) {
    this.prompts.set(messageID, { id, prompt })
    return (await this.send(id, "UserPromptSubmit", { prompt, prompt_id: messageID })).additionalContext
  }

  undone(messageID) {
    const { id, prompt } = this.prompts.get(messageID) ?? {}
    if (this.prompts.delete(messageID)) this.sendUnawaited(id, "PromptUndone", { prompt, prompt_id: messageID })
  }

  // Throws if a check stops the call.
  async check(id, fields) {
    const answer = await this.send(id, "PreToolUse", fields)
    if (answer.permissionDecision) throw new Error(answer.permissionDecisionReason)
  }

  async compacted(id) {
    const session = await this.get(id)
    if (!session.ids.agent_id) session.briefing = session.send("SessionStart", { source: "compact" })
  }

  async end() {
    await this.pending
    for (const session of await Promise.all(this.opened.values()))
      if (!session.ids.agent_id) await session.send("SessionEnd", { reason: "other" })
  }
}

async function forOpenCode1({ client, directory }) {
  function warn(message) {
    if (process.argv.includes("run")) console.error(message)
    else client.tui.showToast({ body: { message, variant: "warning", duration: 15000 } }).catch(() => {})
  }

  const parentOf = async (id) => (await client.session.get({ path: { id } })).data?.parentID
  const sessions = new Sessions({ directory, parentOf, warn })
  const running = new Set()
  const compacting = new Set()

  return {
    "experimental.chat.system.transform": async ({ sessionID }, { system }) => {
      const briefing = sessionID && (await (await sessions.get(sessionID)).briefing).additionalContext
      if (briefing) system.push(briefing)
    },

    "chat.message": async ({ sessionID }, { message, parts }) => {
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic)
      if (!typed.length) return
      const text = await sessions.prompted(sessionID, message.id, typed.map((part) => part.text).join("\n\n"))
      const id = `${parts.at(-1).id}m`
      if (text) parts.push({ id, sessionID, messageID: message.id, type: "text", text, synthetic: true })
    },

    "tool.execute.before": async ({ tool, sessionID, callID }, { args }) => {
      await sessions.check(sessionID, call(tool, args, callID))
      running.add(callID)
    },

    "tool.execute.after": async ({ tool, sessionID, callID, args }, result) => {
      running.delete(callID)
      const name = result?.metadata?.exit ? "PostToolUseFailure" : "PostToolUse"
      const fields = { ...call(tool, args, callID), tool_response: result?.output }
      const text = (await sessions.send(sessionID, name, fields)).additionalContext
      if (text && Array.isArray(result?.content)) result.content.push({ type: "text", text })
      else if (text && result) result.output += `\n\n${text}`
    },

    "experimental.session.compacting": async ({ sessionID }) => {
      compacting.add(sessionID)
    },

    "experimental.text.complete": async ({ sessionID, partID }, { text }) => {
      if (!compacting.has(sessionID))
        await sessions.send(sessionID, "Stop", { last_assistant_message: text, prompt_id: partID })
    },

    event: async ({ event: { type, properties } }) => {
      const part = type === "message.part.updated" && properties.part
      // A tool that throws has no hook of its own.
      if (part?.type === "tool" && part.state.status === "error" && running.delete(part.callID)) {
        const fields = { ...call(part.tool, part.state.input, part.callID), error: part.state.error, takes_context: false }
        sessions.sendUnawaited(part.sessionID, "PostToolUseFailure", fields)
      }
      if (type === "message.removed") sessions.undone(properties.messageID)
      if (type === "session.compacted" || type === "session.idle") compacting.delete(properties.sessionID)
      if (type === "session.compacted" && sessions.opened.has(properties.sessionID))
        await sessions.compacted(properties.sessionID)
    },

    dispose: () => sessions.end(),
  }
}

async function forOpenCode2(context) {
  const { directory } = context.location
  // One service runs all sessions, with the variables of whichever run started it. So the drafter is known by its folder.
  const isDrafting = existsSync(join(directory, ".memtool-drafting"))
  const variables = { MEMTOOL_DRAFTING: isDrafting ? "1" : "" }
  const parentOf = async (sessionID) => (await context.session.get({ sessionID })).parentID
  const sessions = new Sessions({ directory, parentOf, variables })
  const running = new Map()
  let listing

  // In code mode the model would have to search for memtool's tools, and would get their fields without their words.
  await context.mcp.transform((servers) =>
    servers.update("memtool", (server) => {
      server.codemode = false
      server.environment = { ...server.environment, ...variables }
    }),
  )

  await context.session.hook("prompt", async (event) => {
    const offered = sessions.prompted(event.sessionID, event.messageID, event.prompt.text)
    listing ??= toolsListed(context)
    const [offer] = await Promise.all([offered, listing])
    // There it is stored with the message, and is not shown as the person's words.
    if (offer) event.metadata = { ...event.metadata, memtool: offer }
  })

  await context.session.hook("context", async ({ sessionID, system, messages }) => {
    const { additionalContext, cannotStart } = await (await sessions.get(sessionID)).briefing
    // The service has no screen on which to warn.
    const text = cannotStart ? `Tell the person about memtool: ${CANNOT_START}.` : additionalContext
    if (text) system.push({ type: "text", text })
    for (const [place, message] of messages.entries()) {
      const offer = { type: "text", text: message.metadata?.memtool }
      if (offer.text) messages[place] = { ...message, content: [...message.content, offer] }
    }
  })

  await context.tool.hook("execute.before", async ({ tool, sessionID, id, input }) => {
    await sessions.check(sessionID, call(tool, input, id))
    running.set(id, call(tool, input, id))
  })

  await context.tool.hook("execute.after", async (event) => {
    const { tool, sessionID, id, input, result, error } = event
    running.delete(id)
    if (error) {
      const fields = { ...call(tool, input, id), error: error.message, takes_context: false }
      await sessions.send(sessionID, "PostToolUseFailure", fields)
      return
    }
    const content = typeof result.content === "string" ? [{ type: "text", text: result.content }] : (result.content ?? [])
    const fields = { ...call(tool, input, id), tool_response: content.map((part) => part.text ?? "").join("\n") }
    const name = result.metadata?.exit ? "PostToolUseFailure" : "PostToolUse"
    const text = (await sessions.send(sessionID, name, fields)).additionalContext
    if (text) event.result = { ...result, content: [...content, { type: "text", text }] }
  })

  // A run ends its server as soon as the session is idle, and the last reply would be lost.
  await context.session.hook("experimental.idle", () => sessions.pending)

  async function follow(events) {
    for await (const { type, data } of events) {
      // The events of every folder come here.
      if (!sessions.opened.has(data?.sessionID)) continue
      if (type === "session.text.ended") {
        const fields = { last_assistant_message: data.text, prompt_id: `${data.assistantMessageID} ${data.ordinal}` }
        sessions.sendUnawaited(data.sessionID, "Stop", fields)
      }
      // A call that the person declines reaches no hook.
      if (type === "session.tool.failed" && running.has(data.id)) {
        const fields = { ...running.get(data.id), error: data.error.message, takes_context: false }
        running.delete(data.id)
        sessions.sendUnawaited(data.sessionID, "PostToolUseFailure", fields)
      }
      if (type === "session.compaction.ended") await sessions.compacted(data.sessionID)
      // Ids rise with time, and all from `to` on is undone.
      if (type === "session.revert.committed")
        for (const [messageID, { id }] of [...sessions.prompts].reverse())
          if (id === data.sessionID && messageID >= data.to) sessions.undone(messageID)
    }
  }

  const ending = new AbortController()
  follow(context.event.subscribe({ signal: ending.signal })).catch(() => {})
  return async () => {
    ending.abort()
    await sessions.end()
  }
}

// OpenCode 2 does not wait for its MCP servers, so a first request would lack memtool's tools.
async function toolsListed(context) {
  const isStarting = ({ name, status }) => name === "memtool" && status.status === "pending"
  await until(async () => !(await context.mcp.list()).data.some(isStarting), WAIT_MS)
  // It takes up a server's tools a tenth of a second after the server has started. One that is switched off has none.
  await until(async () => (await context.tool.list()).some(({ id }) => id === "memtool_recall"), LISTING_MS)
}

async function until(holds, milliseconds) {
  const end = Date.now() + milliseconds
  while (Date.now() < end && !(await holds())) await new Promise((resolve) => setTimeout(resolve, 50))
}
