//! How much text the known clients pass on to their model. They cut what is longer, and it is then no longer JSON.

/// In bytes, with some room for what the client adds.
struct Room {
    /// As the client introduces itself.
    client: &'static str,
    result: usize,
    error: usize,
}

const ROOMS: [Room; 4] = [
    // 50,000 characters, and about 11,000 of an error.
    Room { client: "claude-code", result: 48_000, error: 10_000 },
    // 10,000 tokens, and JSON takes about three bytes for one.
    Room { client: "codex-mcp-client", result: 30_000, error: 30_000 },
    // The DeepSeek Harness moves more than 50,000 bytes to a file: through its MCP client, and through our plugin.
    Room { client: "dsh-mcp-client", result: 48_000, error: 48_000 },
    Room { client: "deepseek-harness", result: 48_000, error: 48_000 },
];

pub fn room(client: &str, is_error: bool) -> Option<usize> {
    ROOMS.iter().find(|room| room.client == client).map(|room| if is_error { room.error } else { room.result })
}
