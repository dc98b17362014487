package mcp

import _ "embed" // the skill's text

// SkillName is the name of the Agent Skill, and of the folder that holds it.
const SkillName = "resume-after-interruption"

var (
	// method is how to resume. The prompt and the skill share it word for word.
	//
	//go:embed method.md
	method string
	//go:embed skill/SKILL.md
	skillHead string
	// skillPolicy keeps Codex, which ignores the skill's front matter, from
	// invoking it unasked.
	//
	//go:embed skill/agents/openai.yaml
	skillPolicy string
)

// SkillFiles returns the Agent Skill's files by their slash-separated paths
// within its folder.
func SkillFiles() map[string]string {
	return map[string]string{
		"SKILL.md":           skillHead + method,
		"agents/openai.yaml": skillPolicy,
	}
}
