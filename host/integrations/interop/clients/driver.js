// A harness plugin that stands in for the model: the test sends it calls, and it makes them as the agent loop would.

export const inject = ["tools", "skills"];

export function apply(context) {
  const running = new Map();
  const methods = {
    tools: () => context.tools.schemas(),
    skills: () => context.skills.list({ cwd: process.cwd() }),
    timeout: (_id, name) => context.tools.get(name).timeoutMs ?? "none",
    variable: (_id, name) => process.env[name],
    cancel: (_id, call) => running.get(call).abort(),
    execute(id, { name, args, cwd }) {
      running.set(id, new AbortController());
      const agent = cwd && { session: { header: { cwd } } };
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
