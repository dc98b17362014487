package handles

import (
	"sync"
	"time"

	"github.com/reprise-live/reprise/live"
)

// pins are the blobs that were in use lately. A reading that has told Live not to send one, or a plan
// that will store its reading when it is confirmed, needs it although nothing stored may refer to it.
type pins struct {
	mu   sync.Mutex
	used map[live.Digest]time.Time
}

func (p *pins) hold(keys ...live.Digest) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.used == nil {
		p.used = map[live.Digest]time.Time{}
	}
	now := time.Now()
	for _, key := range keys {
		p.used[key] = now
	}
}

func (p *pins) holds(key live.Digest) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	_, held := p.used[key]
	return held
}

// release lets go of the blobs that were last used before a time, and calls gone for each. None can be pinned meanwhile.
func (p *pins) release(before time.Time, gone func(key any)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for key, at := range p.used {
		if at.Before(before) {
			delete(p.used, key)
			gone(key)
		}
	}
}
