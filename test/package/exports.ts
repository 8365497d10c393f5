/** The values that each entry point exports. Users' programs depend on these names. */
export const EXPORTS = {
  toolwright: [
    "Agent",
    "RetryableError",
    "RunError",
    "Task",
    "ToolError",
    "ToolKit",
    "ToolwrightError",
    "anthropic",
    "defineTool",
    "schemaOf",
    "tool",
    "toolsOf",
  ],
  "toolwright/middleware": ["budget", "compact", "fallback"],
  "toolwright/otel": ["telemetry"],
  "toolwright/testing": ["scriptedModel", "testContext"],
  "toolwright/code": ["codeMode"],
  "toolwright/mcp": ["connectMcp", "serveMcp"],
  "toolwright/ai-sdk": ["fromAiSdkModel", "toAiSdkTools"],
  "toolwright/finance": ["YFinanceTools"],
};
