package bridge

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/capture"
)

// AudioRoute is the pattern under which [Bridge.ServeAudio] expects to be served.
const AudioRoute = "/v1/audio/{id}"

// audioSource opens the WAV that an audio id stands for. It is closed afterwards if it is an [io.Closer].
type audioSource func(b *Bridge, ctx context.Context, id string) (io.ReadSeeker, error)

// audioSources holds the source of each kind of audio id, by the part of the id before its first underscore.
var audioSources = map[string]audioSource{}

func offerAudio(kind string, source audioSource) struct{} {
	audioSources[kind] = source
	return struct{}{}
}

var _ = offerAudio(capture.Kind, (*Bridge).captureCopy)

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

// ServeAudio answers a request for an audio id with a WAV file, or the range of it that was asked for. It sends
// no name or time, which could give a blind sample away. With an error, an [api.Error], nothing has been written.
func (b *Bridge) ServeAudio(w http.ResponseWriter, r *http.Request) error {
	id := r.PathValue("id")
	kind, _, _ := strings.Cut(id, "_")
	source := audioSources[kind]
	if source == nil {
		return api.Errorf(api.CodeNotFound, "there is no audio with the id %.80q", id).WithNext(api.GetLiveAudioCapture.Name)
	}
	wav, err := source(b, r.Context(), id)
	if err != nil {
		return publicError(err)
	}
	if closer, ok := wav.(io.Closer); ok {
		defer closer.Close()
	}
	w.Header().Set("Content-Type", "audio/wav")
	http.ServeContent(w, r, "", time.Time{}, wav)
	return nil
}
