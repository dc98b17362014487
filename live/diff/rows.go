package diff

// Rows gives, for each scene of the earlier Set, its place in the later one, or -1 if it is gone.
func (r Readings) Rows() []int { return r.begin().rows }
