// A harness plugin that stands in for the model: the test sends it calls, and it makes them as the agent loop would.

export const inject = ["tools", "skills", "agents", "agentDefaultModel"];

export function apply(context) {
  const running = new Map();
  const methods = {
    tools: () => context.tools.schemas(),
    skills: () => context.skills.list({ cwd: process.cwd() }),
    timeout: (_id, name) => context.tools.get(name).timeoutMs ?? "none",
    variable: (_id, name) => process.env[name],
    cancel: (_id, call) => running.get(call).abort(),
    async execute(id, { name, args, cwd }) {
      running.set(id, new AbortController());
      // A session in that folder. Its agent is given no message, so it asks no model.
      const session = { sessionId: `session-${id}`, meta: { cwd }, agentOptions: context.agentDefaultModel.currentSelection() };
      const agent = cwd && (await context.agents.create(session)).agent;
      return context.tools.execute({ callId: `call-${id}`, name, arguments: args, signal: running.get(id).signal, agent });
    },
  };
  process.on("message", async (/** @type {any} */ { id, method, input }) => {
    try {
      process.send({ id, output: await methods[method](id, input) });
    } catch (error) {
      process.send({ id, error: error.stack });
    }
  });
  process.send({ id: 0 });
}
