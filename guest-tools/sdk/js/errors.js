/** A failure that the caller gets as a plain message, with no stack. */
export class ToolError extends Error {}

/** An Editor call that did not succeed. */
export class EditorError extends ToolError {
  /**
   * @param {"denied" | "unavailable" | "failed" | "outcome-unknown" | "limit-exceeded"} kind
   * @param {string} message
   */
  constructor(kind, message) {
    super(message);
    this.kind = kind;
  }
}

/** A request that was denied, or got no response. */
export class HttpError extends ToolError {}
