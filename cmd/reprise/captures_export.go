package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/spf13/cobra"
	"golang.org/x/text/unicode/norm"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/client"
	"github.com/reprise-live/reprise/capture/take"
)

const (
	// stemBytes leaves room, within any system's 255, for a status, a number and the extension.
	stemBytes      = 120
	exportPageSize = 200
)

// deviceName matches the names that Windows keeps for devices, whatever follows a dot.
var deviceName = regexp.MustCompile(`(?i)^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\.|$)`)

// exported says what became of one capture.
type exported struct {
	CaptureID string `json:"captureId"`
	Name      string `json:"name"`
	// Result is copied, already_there, no_audio or failed.
	Result string `json:"result"`
	Path   string `json:"path,omitempty"`
	Error  string `json:"error,omitempty"`
}

// exportCaptures copies out the audio of one capture, or of all. One failure does not stop the rest.
func exportCaptures(cmd *cobra.Command, id, dir string) error {
	captures, err := capturesToExport(cmd.Context(), id)
	if err == nil {
		if err = os.MkdirAll(dir, 0o750); err != nil {
			err = api.Invalid("--export", "must be a folder that can be written to: %w", err)
		}
	}
	if err != nil && wantsJSON(cmd) {
		return printReply(cmd.OutOrStdout(), nil, err)
	} else if err != nil {
		return err
	}
	results, failed := []exported{}, false
	for _, c := range captures {
		if err := cmd.Context().Err(); err != nil {
			return err
		}
		result := exportCapture(c, dir)
		if result.Path != "" {
			noteExport(cmd.Context(), result)
		}
		results, failed = append(results, result), failed || result.Error != "" || id != "" && result.Path == ""
	}
	if err := printExported(cmd, results); err != nil || !failed {
		return err
	}
	return errReported
}

// noteExport lets the daemon prune its own copy. If that fails, the copy is merely kept.
func noteExport(ctx context.Context, result exported) {
	daemon, unreached := newClient(cliName)
	if path, err := filepath.Abs(result.Path); err == nil && unreached == nil {
		_, _ = client.Call(ctx, daemon, api.NoteCaptureExport, api.CaptureExportInput{CaptureID: result.CaptureID, Path: path})
	}
}

// capturesToExport lists oldest first, so that a capture keeps its file name from one export to the next.
func capturesToExport(ctx context.Context, id string) ([]api.Capture, error) {
	daemon, err := newClient(cliName)
	if err != nil {
		return nil, err
	}
	var all []api.Capture
	for in := (api.GetCaptureInput{CaptureID: id, Page: api.Page{Limit: exportPageSize}}); ; {
		reply, err := client.Call(ctx, daemon, api.GetLiveAudioCapture, in)
		if err != nil {
			return nil, err
		} else if reply.Capture != nil {
			return []api.Capture{*reply.Capture}, nil
		}
		if all, in.Cursor = append(all, reply.Captures...), reply.NextCursor; in.Cursor == "" {
			slices.Reverse(all)
			return all, nil
		}
	}
}

func printExported(cmd *cobra.Command, results []exported) error {
	if wantsJSON(cmd) {
		body, err := api.Encode(map[string][]exported{"exported": results})
		return printReply(cmd.OutOrStdout(), body, err)
	}
	var p page
	p.listing([]string{"ID", "RESULT", "FILE"}, each(results, func(e exported) []string {
		return []string{e.CaptureID, strings.ReplaceAll(e.Result, "_", " "), cmp.Or(e.Error, e.Path, absent)}
	}), "There are no captures to export.", "")
	return p.write(cmd.OutOrStdout())
}

// exportCapture copies a capture's audio to the first name that is free, unless an earlier one already holds it.
func exportCapture(c api.Capture, dir string) exported {
	result := exported{CaptureID: c.CaptureID, Name: c.Name, Result: "no_audio"}
	if c.Retained == nil {
		return result
	}
	stem, want := safeStem(c.Name), take.Sum{SHA256: c.Retained.SHA256, Bytes: c.Retained.Bytes}
	if c.Status != "complete" {
		stem += " (" + c.Status + ")"
	}
	for n := 1; ; n++ {
		path := filepath.Join(dir, stem+".wav")
		if n > 1 {
			path = filepath.Join(dir, fmt.Sprintf("%s (%d).wav", stem, n))
		}
		switch err := copyToNewFile(c.Retained.Path, path, want); {
		case err == nil:
			result.Result, result.Path = "copied", path
		case !errors.Is(err, fs.ErrExist):
			result.Result, result.Error = "failed", err.Error()
		case hasContent(path, want):
			result.Result, result.Path = "already_there", path
		default:
			continue
		}
		return result
	}
}

func hasContent(path string, want take.Sum) bool {
	found, err := take.SumOf(path)
	return err == nil && found == want
}

// copyToNewFile never replaces a file or follows a link, and leaves nothing behind if it fails.
func copyToNewFile(from, to string, want take.Sum) error {
	// Windows reports a folder in the way as something other than "exists".
	if _, err := os.Lstat(to); err == nil {
		return fs.ErrExist
	}
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	file, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644) //nolint:gosec // an export is the user's to share
	if err != nil {
		return err
	}
	_, err = io.Copy(file, source)
	if err = errors.Join(err, file.Sync(), file.Close()); err == nil && !hasContent(to, want) {
		err = errors.New("the kept copy no longer has its SHA-256")
	}
	if err != nil {
		return errors.Join(err, os.Remove(to))
	}
	return nil
}

// safeStem turns anyone's text into the start of a file name that macOS, Windows and Linux all take,
// and that is neither hidden nor read as an option.
func safeStem(name string) string {
	stem := strings.Map(func(r rune) rune {
		if unsafeRune(r) || !unicode.IsGraphic(r) || strings.ContainsRune(`<>:"/\|?*`, r) {
			return '_'
		}
		return r
	}, norm.NFC.String(name))
	stem = strings.TrimLeft(stem, ". -")
	stem = strings.TrimRight(strings.ToValidUTF8(stem[:min(len(stem), stemBytes)], ""), ". ")
	if deviceName.MatchString(stem) {
		return "_" + stem
	}
	return cmp.Or(stem, "capture")
}
