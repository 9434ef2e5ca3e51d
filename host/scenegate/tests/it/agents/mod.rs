//! MCP, the local bridge, and the commands that set an agent up.
