package fault

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/reprise-live/reprise/live/say"
)

func TestAPersonIsToldAnArgumentsNameOnlyWhereItIsTheSubject(t *testing.T) {
	refusal := New(NotEligible, "B is edited%s", say.Aside("overwrite")).WithField("letters")
	assert.Equal(t, say.Text{Full: "letters: B is edited (`overwrite`)", Plain: "B is edited"}, refusal.Text())
	assert.Equal(t, "name: must not be blank", New(InvalidArgument, "must not be blank").WithField("name").Text().Plain)
}
