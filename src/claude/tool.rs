//! The tools that Claude can call.

/// The built-in tools. MCP tools are named `mcp__SERVER__TOOL`.
#[rustfmt::skip]
pub const BUILT_IN: &[&str] = &[
    "Agent", "Artifact", "AskUserQuestion", "Bash", "ClaudeDesign", "CronCreate", "CronDelete",
    "CronList", "Edit", "EndConversation", "EnterPlanMode", "EnterWorktree", "ExitPlanMode",
    "ExitWorktree", "Glob", "Grep", "ListAgents", "ListMcpResourcesTool", "LSP", "Monitor",
    "NotebookEdit", "OfferChromeSetup", "PowerShell", "Projects", "propose_skills",
    "PushNotification", "Read", "ReadMcpResourceDirTool", "ReadMcpResourceTool",
    "ReadNotifications", "RemoteTrigger", "ReportFindings", "ScheduleWakeup", "SendFeedback",
    "SendMessage", "SendUserFile", "SendUserMessage", "SetGoal", "ShareOnboardingGuide",
    "ShowOnboardingRolePicker", "Skill", "SubagentHandback", "TaskCreate", "TaskGet", "TaskList",
    "TaskStop", "TaskUpdate", "TodoWrite", "ToolSearch", "WaitForMcpServers", "WebFetch",
    "WebSearch", "Workflow", "Write",
];

/// Former names that still match, each with today's.
const RENAMED: &[(&str, &str)] = &[
    ("Task", "Agent"),
    ("KillShell", "TaskStop"),
    ("KillBash", "TaskStop"),
    ("ListPeers", "ListAgents"),
    ("Brief", "SendUserMessage"),
    ("ProposeGoal", "SetGoal"),
    ("ListMcpResources", "ListMcpResourcesTool"),
    ("ReadMcpResource", "ReadMcpResourceTool"),
    ("ReadMcpResourceDir", "ReadMcpResourceDirTool"),
];

/// Today's name for a tool.
pub fn current_name(name: &str) -> &str {
    RENAMED.iter().find(|(former, _)| *former == name).map_or(name, |(_, current)| current)
}

/// A tool's name, then the names it once had.
pub(super) fn all_names(tool: &str) -> impl Iterator<Item = &str> {
    let former = RENAMED.iter().filter(move |(_, current)| *current == tool);
    std::iter::once(tool).chain(former.map(|(former, _)| *former))
}

/// Every built-in name that a matcher can match, former ones included.
pub fn known_names() -> impl Iterator<Item = &'static str> + Clone {
    BUILT_IN.iter().copied().chain(RENAMED.iter().map(|(former, _)| *former))
}

/// The field of a tool's input that names the file it works on.
pub fn file_field(tool: &str) -> Option<&'static str> {
    match tool {
        "Read" | "Edit" | "Write" => Some("file_path"),
        "NotebookEdit" => Some("notebook_path"),
        _ => None,
    }
}

/// Whether a tool's input has a `command` for a shell.
pub fn takes_command(tool: &str) -> bool {
    matches!(tool, "Bash" | "PowerShell" | "Monitor")
}

/// The field of a tool's input that an `if` pattern is tried against.
pub fn main_field(tool: &str) -> Option<&'static str> {
    match tool {
        "Grep" | "Glob" => Some("pattern"),
        _ => file_field(tool).or(takes_command(tool).then_some("command")),
    }
}

/// The built-in tool that `name` is, but for its case.
pub fn respelt(name: &str) -> Option<&'static str> {
    known_names().find(|known| known.eq_ignore_ascii_case(name) && *known != name)
}

/// Whether `name` is `mcp__SERVER`, with no tool after it.
pub fn is_mcp_server(name: &str) -> bool {
    name.strip_prefix("mcp__").is_some_and(|rest| !rest.trim_end_matches('_').contains("__"))
}

/// Whether `name` has only the characters that a tool's name can.
pub fn could_be_name(name: &str) -> bool {
    name.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c))
}
