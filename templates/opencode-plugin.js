// memtool's plugin for OpenCode. `memtool connect opencode` writes it, and `memtool disconnect opencode` removes it.
// It only passes events to `memtool hook`, in the form that Claude Code gives them.
import { spawn } from "node:child_process"

const COMMAND = []
const CANNOT_START = ""

// The hook always exits 0, so any other end means that memtool could not start.
function hook(event) {
  return new Promise((resolve) => {
    const child = spawn(COMMAND[0], COMMAND.slice(1), { stdio: ["pipe", "pipe", "ignore"], timeout: 10000 })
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

export const Memtool = async ({ client, directory }) => {
  const sessions = new Map()
  const running = new Set()
  const prompts = new Map()
  // Events are not waited for, so what they send is kept in order by this.
  let pending = Promise.resolve()

  function warn(message) {
    if (process.argv.includes("run")) console.error(message)
    else client.tui.showToast({ body: { message, variant: "warning", duration: 15000 } }).catch(() => {})
  }

  async function open(id) {
    const parent = (await client.session.get({ path: { id } }).catch(() => ({}))).data?.parentID
    const ids = parent ? { session_id: (await session(parent)).ids.session_id, agent_id: id } : { session_id: id }
    const own = { ids, send: (name, fields) => hook({ hook_event_name: name, cwd: directory, ...ids, ...fields }) }
    own.briefing = own.send(parent ? "SubagentStart" : "SessionStart", { source: "startup" })
    if ((await own.briefing).cannotStart && !parent) warn(`memtool: ${CANNOT_START}.`)
    return own
  }

  function session(id) {
    if (!sessions.has(id)) sessions.set(id, open(id))
    return sessions.get(id)
  }

  async function send(id, name, fields) {
    await pending
    return (await session(id)).send(name, fields)
  }

  const call = (tool, args, id) => ({ tool_name: tool, tool_input: args, tool_use_id: id })

  return {
    "experimental.chat.system.transform": async ({ sessionID }, { system }) => {
      const briefing = sessionID && (await (await session(sessionID)).briefing).additionalContext
      if (briefing) system.push(briefing)
    },

    "chat.message": async ({ sessionID }, { message, parts }) => {
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic)
      if (!typed.length) return
      const prompt = typed.map((part) => part.text).join("\n\n")
      prompts.set(message.id, prompt)
      const text = (await send(sessionID, "UserPromptSubmit", { prompt, prompt_id: message.id })).additionalContext
      const id = `${parts.at(-1).id}m`
      if (text) parts.push({ id, sessionID, messageID: message.id, type: "text", text, synthetic: true })
    },

    "tool.execute.before": async ({ tool, sessionID, callID }, { args }) => {
      const answer = await send(sessionID, "PreToolUse", call(tool, args, callID))
      if (answer.permissionDecision) throw new Error(answer.permissionDecisionReason)
      running.add(callID)
    },

    "tool.execute.after": async ({ tool, sessionID, callID, args }, result) => {
      running.delete(callID)
      const name = result?.metadata?.exit ? "PostToolUseFailure" : "PostToolUse"
      const fields = { ...call(tool, args, callID), tool_response: result?.output }
      const text = (await send(sessionID, name, fields)).additionalContext
      if (text && Array.isArray(result?.content)) result.content.push({ type: "text", text })
      else if (text && result) result.output += `\n\n${text}`
    },

    "experimental.session.compacting": async ({ sessionID }) => {
      ;(await session(sessionID)).isCompacting = true
    },

    "experimental.text.complete": async ({ sessionID, partID }, { text }) => {
      if (!(await session(sessionID)).isCompacting)
        await send(sessionID, "Stop", { last_assistant_message: text, prompt_id: partID })
    },

    event: async ({ event: { type, properties } }) => {
      const part = type === "message.part.updated" && properties.part
      // A tool that throws has no hook of its own.
      if (part?.type === "tool" && part.state.status === "error" && running.delete(part.callID)) {
        const fields = { ...call(part.tool, part.state.input, part.callID), error: part.state.error, takes_context: false }
        pending = send(part.sessionID, "PostToolUseFailure", fields)
      }
      if (type === "message.removed" && prompts.has(properties.messageID)) {
        const fields = { prompt: prompts.get(properties.messageID), prompt_id: properties.messageID }
        pending = send(properties.sessionID, "PromptUndone", fields)
      }
      if (["session.compacted", "session.idle"].includes(type) && sessions.has(properties.sessionID)) {
        const own = await session(properties.sessionID)
        own.isCompacting = false
        if (type === "session.compacted" && !own.ids.agent_id)
          own.briefing = own.send("SessionStart", { source: "compact" })
      }
    },

    dispose: async () => {
      await pending
      for (const own of await Promise.all(sessions.values()))
        if (!own.ids.agent_id) await own.send("SessionEnd", { reason: "other" })
    },
  }
}
