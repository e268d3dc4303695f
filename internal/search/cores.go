package search

import "sync"

// Cores is one search's share of the processors. Its owner may change the share
// while the search runs, which is how a search that began alone makes room.
type Cores struct {
	most int

	mu      sync.Mutex
	share   int
	busy    int
	waiting []chan struct{} // first come, first served
}

// NewCores returns a share of most cores, which is also the most it can be set to.
func NewCores(most int) *Cores {
	return &Cores{most: most, share: most}
}

// Set changes the share, to at least one core. A worker over the share stops at
// the end of its turn.
func (c *Cores) Set(share int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.share = max(1, min(share, c.most))
	c.wake()
}

// Share returns the present share.
func (c *Cores) Share() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.share
}

// queue joins the line for a core, and returns a channel that closes once that is had.
func (c *Cores) queue() <-chan struct{} {
	turn := make(chan struct{})
	c.mu.Lock()
	defer c.mu.Unlock()
	c.waiting = append(c.waiting, turn)
	c.wake()
	return turn
}

func (c *Cores) release() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.busy--
	c.wake()
}

// yield ends a worker's turn if another is owed one.
func (c *Cores) yield() {
	c.mu.Lock()
	owed := c.busy > c.share || len(c.waiting) > 0
	c.mu.Unlock()
	if owed {
		next := c.queue() // before the core is given up, or the worker who gets it might find nobody waiting
		c.release()
		<-next
	}
}

func (c *Cores) wake() {
	for c.busy < c.share && len(c.waiting) > 0 {
		close(c.waiting[0])
		c.waiting = c.waiting[1:]
		c.busy++
	}
}
