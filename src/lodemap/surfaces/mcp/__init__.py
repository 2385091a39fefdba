"""The MCP server. Only `server` imports the SDK, which takes a second."""
