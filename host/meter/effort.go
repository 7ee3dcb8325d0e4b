package meter

// shape counts what makes a function dear to compile.
type shape struct {
	instructions, locals, blocks, loops, edges, moves, callSites, accesses, bulk int64
	numeric                                                                      [256]int32
}

func (w *rewriter) checkEffort() {}
