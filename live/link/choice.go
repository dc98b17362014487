package link

import (
	"maps"
	"slices"
)

// Choice is the Live in use, with the others that were seen running beside it.
//
// A bystander has a song of its own open, so it never takes the place of the
// Live in use unless a person says so. A Live that is started after that one has
// exited is taken for its restart.
type Choice struct {
	Process
	// Picked is set while a Live that a person picked from several is not known to have exited.
	Picked     bool      `json:"picked,omitempty"`
	Bystanders []Process `json:"bystanders,omitempty"`
}

// next returns the choice once these Lives run the script. exited is whether the Live in use is proved to have.
func (c Choice) next(running []Process, exited bool) Choice {
	// Whatever runs when a picked Live is first found gone may have run beside it, while no daemon was looking.
	if c.PID == 0 || exited && !c.Picked {
		if len(running) == 1 && !slices.Contains(c.Bystanders, running[0]) {
			return Choice{Process: running[0], Bystanders: c.Bystanders}
		}
		return c
	}
	c.Picked = c.Picked && !exited
	for _, other := range running {
		if other != c.Process && !slices.Contains(c.Bystanders, other) {
			c.Bystanders = append(slices.Clip(c.Bystanders), other)
		}
	}
	return c
}

// pick returns the newest script of the Live in use, or nil. The caller holds l.mu.
func (l *Link) pick() *Conn {
	scriptsOf := map[Process][]*Conn{}
	for _, conn := range l.sorted() {
		scriptsOf[conn.Process] = append(scriptsOf[conn.Process], conn)
	}
	running := slices.Collect(maps.Keys(scriptsOf))
	l.choose(l.inUse.next(running, len(scriptsOf[l.inUse.Process]) == 0 && l.inUse.PID != 0 && l.inUse.Dead()))
	scripts := scriptsOf[l.inUse.Process]
	switch {
	case len(scripts) == 0:
		return nil
	case slices.Contains(scripts, l.current):
		return l.current
	}
	return scripts[len(scripts)-1]
}

func (l *Link) choose(choice Choice) {
	if choice.Process == l.inUse.Process && choice.Picked == l.inUse.Picked && slices.Equal(choice.Bystanders, l.inUse.Bystanders) {
		return
	}
	choice.Bystanders = slices.DeleteFunc(slices.Clone(choice.Bystanders), Process.Dead)
	l.inUse = choice
	l.config.Chose(choice)
}
