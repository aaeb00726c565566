package sqlgen

import "math/rand/v2"

// choices is the source of all decisions. It records them, and can replay a changed
// record. Generators are written so that 0 is the simplest choice, which is what shrinking relies on.
type choices struct {
	random       *rand.Rand
	replay, made []int
}

func newChoices(seed, stream uint64) *choices {
	return &choices{random: rand.New(rand.NewPCG(seed, stream))}
}

// below returns a number from 0 up to n.
func (c *choices) below(n int) (choice int) {
	switch {
	case c.random != nil:
		choice = c.random.IntN(n)
	case len(c.made) < len(c.replay):
		choice = c.replay[len(c.made)] % n
	}
	c.made = append(c.made, choice)
	return choice
}

// oneIn is true once in n times.
func (c *choices) oneIn(n int) bool { return c.below(n) == n-1 }

func pick[T any](c *choices, options ...T) T { return options[c.below(len(options))] }
