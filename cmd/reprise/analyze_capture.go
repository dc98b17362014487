package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/client"
	"github.com/reprise-live/reprise/live/names"
)

var audioExtensions = []string{".wav", ".aif", ".aiff", ".aifc", ".flac", ".mp3"}

// analyzeCapture measures the capture that a word names, where no file has that name. A mistyped file starts no daemon.
func analyzeCapture(ctx context.Context, in api.AnalyzeInput, word string, noFile error) (api.Analysis, error) {
	home, err := homePath()
	if err == nil {
		_, err = os.Stat(home)
	}
	if err != nil || slices.Contains(audioExtensions, strings.ToLower(filepath.Ext(word))) {
		return api.Analysis{}, noFile
	}
	daemon, err := newClient(cliName)
	if err != nil {
		return api.Analysis{}, err
	}
	var captures []api.Capture
	for page := (api.Page{Limit: 200}); ; {
		list, err := client.Call(ctx, daemon, api.GetLiveAudioCapture, api.GetCaptureInput{Page: page})
		if err != nil {
			return api.Analysis{}, err
		}
		if captures, page.Cursor = append(captures, list.Captures...), list.NextCursor; page.Cursor == "" {
			break
		}
	}
	named := slices.DeleteFunc(slices.Clone(captures), func(c api.Capture) bool { return c.CaptureID != word })
	if len(named) == 0 {
		named = names.Best(captures, func(c api.Capture) string { return c.Name }, word)
	}
	capture, err := onlyOne(named, "file or capture", word, "reprise captures", func(c api.Capture) string {
		return fmt.Sprintf("%s (%s, %s)", c.CaptureID, c.Name, when(&c.StartedAt))
	})
	if err != nil {
		return api.Analysis{}, err
	}
	in.Path, in.CaptureID = "", capture.CaptureID
	return client.Call(ctx, daemon, api.AnalyzeAudioFile, in)
}
