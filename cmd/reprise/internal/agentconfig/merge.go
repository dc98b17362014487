package agentconfig

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/tidwall/sjson"
)

const entryName = "reprise"

var byteOrderMark = []byte("\ufeff")

// setting is one value of the entry that must change.
type setting struct {
	path  []string
	value any
}

// changes says what an entry lacks. Whatever else it holds is the person's, such as a profile after "mcp".
func (l Launch) changes(entry map[string]any) (needed []setting) {
	if entry["command"] != l.Command {
		needed = append(needed, setting{[]string{"command"}, l.Command})
	}
	if args, _ := entry["args"].([]any); len(args) == 0 || args[0] != l.Args[0] {
		needed = append(needed, setting{[]string{"args"}, []any{l.Args[0]}})
	}
	env, _ := entry["env"].(map[string]any)
	for name, value := range l.Env {
		if env[name] != value {
			needed = append(needed, setting{[]string{"env", name}, value})
		}
	}
	return needed
}

// tableAt returns the table at a path, having made whatever of the path was missing.
func tableAt(table map[string]any, path ...string) (map[string]any, error) {
	for _, name := range path {
		if table[name] == nil {
			table[name] = map[string]any{}
		}
		inner, isTable := table[name].(map[string]any)
		if !isTable {
			return nil, fmt.Errorf("its %s is not a set of named values", name)
		}
		table = inner
	}
	return table, nil
}

// format is how one kind of file is read and edited.
type format struct {
	name    string
	servers string
	parse   func([]byte, any) error
	edit    func(text []byte, entry map[string]any, needed []setting) ([]byte, error)
}

// merge edits the text, and returns it only if it then reads as the old settings with just the needed changes.
func (f format) merge(file []byte, l Launch) ([]byte, error) {
	text := bytes.TrimPrefix(file, byteOrderMark)
	var want, got map[string]any
	if len(bytes.TrimSpace(text)) > 0 {
		if err := f.parse(text, &want); err != nil {
			return nil, fmt.Errorf("it is not valid %s (%w)", f.name, err)
		}
	}
	if want == nil {
		want = map[string]any{}
	}
	entry, err := tableAt(want, f.servers, entryName)
	if err != nil {
		return nil, err
	}
	needed := l.changes(entry)
	if len(needed) == 0 {
		return file, nil
	}
	for _, change := range needed {
		last := len(change.path) - 1
		table, err := tableAt(entry, change.path[:last]...)
		if err != nil {
			return nil, err
		}
		table[change.path[last]] = change.value
	}
	if text, err = f.edit(text, entry, needed); err != nil || f.parse(text, &got) != nil || !reflect.DeepEqual(want, got) {
		return nil, errors.New("it is laid out in a way that Reprise cannot edit without changing something else")
	}
	return text, nil
}

var (
	mergeJSON = format{"JSON", "mcpServers", json.Unmarshal, editJSON}.merge
	mergeTOML = format{"TOML", "mcp_servers", toml.Unmarshal, editTOML}.merge
)

func editJSON(text []byte, _ map[string]any, needed []setting) (_ []byte, err error) {
	text = bytes.TrimSpace(text)
	for _, change := range needed {
		if text, err = sjson.SetBytes(text, "mcpServers."+entryName+"."+strings.Join(change.path, "."), change.value); err != nil {
			return nil, err
		}
	}
	var indented bytes.Buffer
	err = json.Indent(&indented, append(text, '\n'), "", "  ")
	return indented.Bytes(), err
}

// editTOML changes single lines, so that comments and order stay.
func editTOML(text []byte, entry map[string]any, needed []setting) ([]byte, error) {
	doc, newline := string(text), "\n"
	if strings.Contains(doc, "\r\n") {
		newline = "\r\n"
	}
	const table = "mcp_servers." + entryName
	if headerEnd(doc, table) < 0 {
		if doc != "" {
			doc = strings.TrimRight(doc, "\r\n") + newline + newline
		}
		doc += "[" + table + "]" + newline
	}
	for i := len(needed) - 1; i >= 0; i-- { // each goes to the top of its table
		in, key, value := table, needed[i].path[0], needed[i].value
		if key == "env" && headerEnd(doc, table+".env") >= 0 {
			in, key = table+".env", needed[i].path[1]
		} else if key == "env" {
			value = entry[key]
		}
		var line strings.Builder
		if err := toml.NewEncoder(&line).SetTablesInline(true).Encode(map[string]any{key: value}); err != nil {
			return nil, err
		}
		start := headerEnd(doc, in)
		end := len(doc)
		if following := anyTable.FindStringIndex(doc[start:]); following != nil {
			end = start + following[0]
		}
		rest := regexp.MustCompile(`(?m)^[ \t]*`+key+`[ \t]*=.*\n?`).ReplaceAllString(doc[start:end], "")
		doc = doc[:start] + strings.ReplaceAll(line.String(), "\n", newline) + rest + doc[end:]
	}
	return []byte(doc), nil
}

var anyTable = regexp.MustCompile(`(?m)^[ \t]*\[`)

// headerEnd returns where the line that opens a table ends, or -1.
func headerEnd(doc, name string) int {
	keys := `["']?` + strings.ReplaceAll(name, ".", `["']?\.["']?`) + `["']?`
	if found := regexp.MustCompile(`(?m)^[ \t]*\[[ \t]*` + keys + `[ \t]*\].*\n`).FindStringIndex(doc); found != nil {
		return found[1]
	}
	return -1
}
