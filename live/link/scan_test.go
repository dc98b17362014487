package link

import (
	"errors"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestAFailureThatLastsIsLoggedOnceAMinute(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log strings.Builder
		l := &Link{config: Config{Log: slog.New(slog.NewTextHandler(&log, nil))}}
		l.warn(nil)
		for range 9000 {
			l.warn(errors.New("no socket"))
			time.Sleep(10 * time.Millisecond)
		}
		assert.Equal(t, 2, strings.Count(log.String(), "\n"))
		assert.Equal(t, 2, strings.Count(log.String(), "no socket"))
	})
}
