"""The command, the HTTP server and the MCP server. Each is thin, over `Reasoner`."""
