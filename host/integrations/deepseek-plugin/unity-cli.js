// The five tools of Unity's CLI take the original plugin's parameters here, which differ a little from scenegate's.

const WORDS = { type: "array", items: { type: "string" }, description: 'Its parameters, one word each: ["--name", "Player"].' };

/**
 * @param {import("./index.js").Tool} tool
 * @returns {import("./index.js").Tool}
 */
export function inOriginalForm(tool) {
  const { project, name, ...others } = tool.inputSchema.properties;
  const properties = { ...others, projectPath: project };
  const command = { properties: { command: name, ...properties, args: WORDS }, required: ["command"] };
  return { ...tool, inputSchema: { ...tool.inputSchema, ...(tool.name === "unity_command" ? command : { properties }) } };
}

/**
 * @param {string} tool
 * @param {Record<string, unknown>} given
 * @returns {Record<string, unknown>}
 */
export function fromOriginalForm(tool, { projectPath, ...call }) {
  if (projectPath) call.project = projectPath;
  if (tool !== "unity_command") return call;
  const { command, args, ...rest } = call;
  if (typeof command !== "string") throw new Error("Nothing was run: command must be a name from unity_list_commands.");
  return { ...rest, name: command, args: byName(args ?? []) };
}

/**
 * The gate judges a command's parameters by name, so each word must be a name or its value.
 * @param {unknown} words
 */
function byName(words) {
  const refusal = (/** @type {string} */ fault) =>
    new Error(`Nothing was run: ${fault}. Write args as ["--name", "value", …], or send other forms with unity_cli.`);
  if (!Array.isArray(words) || words.some((word) => typeof word !== "string")) throw refusal("args is not a list of strings");

  const values = new Map();
  for (const rest = [...words]; rest.length > 0; ) {
    const word = rest.shift();
    const [, name, attached] = /^--([^=]+)(?:=(.*))?$/s.exec(word) ?? [];
    if (!name) throw refusal(`${JSON.stringify(word)} follows no parameter's name`);
    if (values.has(name)) throw refusal(`--${name} is given twice`);
    const isSwitch = rest.length === 0 || rest[0].startsWith("--");
    values.set(name, attached ?? (isSwitch ? true : rest.shift()));
  }
  return Object.fromEntries(values);
}
