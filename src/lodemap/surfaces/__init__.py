"""The ways to ask: the command line, MCP, hooks and installers. They translate, and hold no logic."""
