package bridge

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/capture"
	"github.com/reprise-live/reprise/comparison"
	"github.com/reprise-live/reprise/comparison/blind"
)

// AudioRoute is the pattern under which [Bridge.ServeAudio] expects to be served.
const AudioRoute = "/v1/audio/{id}"

// ServeAudio answers a request for an audio id with a WAV file, or the range of it that was asked for. It sends
// no name or time, which could give a blind sample away. With an error, an [api.Error], nothing has been written.
func (b *Bridge) ServeAudio(w http.ResponseWriter, r *http.Request) error {
	wav, err := b.openAudio(r.Context(), r.PathValue("id"))
	if err != nil {
		return publicError(err, false)
	}
	if closer, ok := wav.(io.Closer); ok {
		defer closer.Close()
	}
	w.Header().Set("Content-Type", "audio/wav")
	http.ServeContent(w, r, "", time.Time{}, wav)
	return nil
}

// openAudio opens the WAV that an id stands for. The part of the id before its first underscore tells its kind.
func (b *Bridge) openAudio(ctx context.Context, id string) (io.ReadSeeker, error) {
	switch kind, _, _ := strings.Cut(id, "_"); kind {
	case capture.Kind:
		return b.captureCopy(ctx, id)
	case takeAudio:
		return b.takeCopy(ctx, id)
	case blind.Shelf.Kind:
		return b.blindSample(ctx, id)
	}
	return nil, api.Errorf(api.CodeNotFound, "there is no audio with the id %.80q", id).WithNext(api.GetLiveAudioCapture.Name)
}

func (b *Bridge) captureCopy(ctx context.Context, id string) (io.ReadSeeker, error) {
	path, err := b.captures.Copy(ctx, id)
	if err != nil {
		return nil, err
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("open kept copy: %w", err)
	}
	return file, nil
}

// takeAudio is the kind of audio id that names a take of a level match.
const takeAudio = "take"

// takeID differs from match to match, so that a client never plays an old take for a new one.
func takeID(comparisonID string, take comparison.Take) string {
	return takeAudio + "_" + comparisonID + "-" + strings.TrimSuffix(filepath.Base(take.Kept.File), ".wav")
}

func (b *Bridge) takeCopy(ctx context.Context, id string) (io.ReadSeeker, error) {
	comparisonID, _, _ := strings.Cut(strings.TrimPrefix(id, takeAudio+"_"), "-")
	h, err := comparison.Shelf.Get(b.store, comparisonID)
	if err != nil {
		return nil, err
	}
	gone := api.Errorf(api.CodeNotFound, "this take has been replaced by a later match, or its file is gone").WithNext(api.GetInstrumentComparison.Name)
	if h.Body.Levels.Match == nil {
		return nil, gone
	}
	for _, take := range h.Body.Levels.Match.Takes {
		if takeID(h.ID, take) != id {
			continue
		}
		wav, err := b.levels.Open(ctx, take.Kept)
		if err != nil {
			b.config.Log.Warn("cannot read a kept take", "error", err)
			return nil, gone
		}
		return wav, nil
	}
	return nil, gone
}

func (b *Bridge) blindSample(ctx context.Context, id string) (io.ReadSeeker, error) {
	testID, key := blind.ParseAudioID(id)
	h, err := blind.Shelf.Get(b.store, testID)
	if err != nil {
		return nil, err
	}
	wav, err := h.Body.Render(ctx, b.config.Home, key)
	return bytes.NewReader(wav), err
}
