package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"golang.org/x/mod/semver"
)

// desktopPlatforms names, as a bundle's manifest does, the systems that Claude Desktop runs on.
var desktopPlatforms = map[string]string{"darwin": "darwin", "windows": "win32"}

type object = map[string]any

// bundle packs files, the program first, as an MCP Bundle, which Claude Desktop installs when it is opened.
func (t target) bundle(version string, files []file) (name string, archive []byte, err error) {
	name = fmt.Sprintf("reprise_%s_%s_%s.mcpb", version, t.os, t.arch)
	manifest, err := json.MarshalIndent(t.manifest(version, files[0].name), "", "  ")
	if err != nil {
		return name, nil, err
	}
	var packed bytes.Buffer
	err = writeZip(&packed, "", append([]file{{"manifest.json", 0o644, manifest}}, files...))
	return name, packed.Bytes(), err
}

func (t target) manifest(version, program string) object {
	args := []string{"mcp", "--install-script=${user_config.install_script}"}
	if t.os == "windows" {
		args = append(args, "--daemon-from-copy")
	}
	return object{
		"manifest_version": "0.3",
		"name":             "reprise",
		"display_name":     "Reprise",
		"version":          semanticVersion(version),
		"description":      "Compare sounds in Ableton Live, keep the winner, and get work back after a crash.",
		"long_description": "After installing, restart Live and choose Reprise as a Control Surface in its MIDI settings.",
		"author":           object{"name": "The Reprise authors"},
		"license":          "MIT",
		"compatibility":    object{"platforms": []string{desktopPlatforms[t.os]}},
		"server": object{
			"type":        "binary",
			"entry_point": program,
			"mcp_config": object{
				"command": "${__dirname}/" + program,
				"args":    args,
			},
		},
		"user_config": object{"install_script": object{
			"type":        "boolean",
			"title":       "Keep Live's Remote Script installed",
			"description": "Puts the script that Reprise needs into Remote Scripts in your User Library, and keeps it up to date.",
			"default":     true,
		}},
		"tools_generated":   true,
		"prompts_generated": true,
	}
}

// semanticVersion gives a release's name in the form that a manifest needs. A bare commit becomes a prerelease of 0.0.0.
func semanticVersion(version string) string {
	if canonical := semver.Canonical("v" + strings.TrimPrefix(version, "v")); canonical != "" && strings.Contains(version, ".") {
		return canonical[1:]
	}
	return "0.0.0-g" + strings.NewReplacer(".", "-", "+", "-").Replace(version)
}
