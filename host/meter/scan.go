package meter

import "encoding/binary"

type siteKind int

const (
	loopHead siteKind = iota
	beforeBulk
	afterHost // time in the host has no bound, so the guest looks at the stop global at once
	atReturn
)

// site is a place in a function that needs code added.
type site struct {
	kind  siteKind
	pos   int
	fuel  int // of one turn of a loop, without its inner loops
	depth int // of a return
}

// label is an open block, loop or if, or the function itself.
type label struct {
	arity int // of the values that a branch to it carries, at most
	loop  int // the index of a loop's site, or notLoop
	saved int // the fuel counted around a loop, before it
}

const notLoop = -1

// body is what a scan learns about one function.
type body struct {
	shape
	sites  []site
	labels []label
	// outerFuel counts the instructions outside loops, and totalFuel all of them.
	// During a scan, outerFuel counts those of the innermost open loop.
	outerFuel, totalFuel int
	calls                bool // it may call the guest's own functions
	opensWithLoop        bool // every path meets a loop's charge before any call or branch
}

func (b *body) reset(s signature) {
	*b = body{sites: b.sites[:0], labels: append(b.labels[:0], label{arity: s.results, loop: notLoop})}
	b.locals = int64(s.params)
}

func (w *rewriter) mark(kind siteKind, pos int) {
	w.body.sites = append(w.body.sites, site{kind: kind, pos: pos, depth: len(w.body.labels) - 1})
}

func (w *rewriter) readLocals() {
	for range w.count(maxLocals) {
		w.body.locals += int64(w.count(maxLocals))
		w.valueType()
	}
	w.check(w.body.locals, maxLocals)
	w.totalLocals += w.body.locals
	w.check(w.totalLocals, maxTotalLocals)
}

// scan walks a function's instructions. It must divide them exactly as the
// runtime does, so it refuses whatever it does not know.
func (w *rewriter) scan() {
	b := &w.body
	for len(b.labels) > 0 && w.err == nil {
		b.outerFuel++
		b.instructions++
		switch op := w.byte(); {
		case op >= opFirstNumeric && op <= opLastNumeric:
			b.numeric[op]++
		case op >= opLocalGet && op <= opLocalTee:
			w.uint()
		case op == opI32Const, op == opI64Const:
			w.leb(binary.MaxVarintLen64)
		case op >= opFirstAccess && op <= opLastAccess:
			w.memoryOperand()
		case op == opGlobalGet, op == opGlobalSet:
			w.index(w.globals, "global")
		case op <= opCallIndirect:
			w.control(op)
		default:
			w.rare(op)
		}
	}
	b.totalFuel += b.outerFuel
}

func (w *rewriter) control(op byte) {
	b := &w.body
	switch op {
	case opUnreachable, opNop:
	case opBlock, opLoop, opIf:
		w.open(op)
	case opElse:
		b.edges++
	case opEnd:
		b.close()
	case opBr, opBrIf:
		w.branch()
	case opBrTable:
		for range w.count(maxTargets) + 1 {
			w.branch()
		}
	case opReturn:
		b.edges++
		b.moves += int64(b.labels[0].arity)
		w.mark(atReturn, w.pos-1)
	case opCall:
		if callee := w.functionIndex(); w.err == nil {
			w.call(w.types[w.functions[callee]], callee >= w.imports, callee < w.imports)
		}
	case opCallIndirect:
		if t := w.typeIndex(); w.err == nil {
			w.uint()
			w.call(w.types[t], true, w.importInTable)
		}
	default:
		w.unknownInstruction()
	}
}

func (w *rewriter) open(op byte) {
	b := &w.body
	l := label{arity: w.blockArity(), loop: notLoop}
	switch op {
	case opIf:
		b.edges++
	case opLoop:
		b.opensWithLoop = b.opensWithLoop || b.edges == 0 && !b.calls
		b.loops++
		l.loop, l.saved, b.outerFuel = len(b.sites), b.outerFuel, 0
		w.mark(loopHead, w.pos)
	}
	b.blocks++
	b.moves += int64(l.arity)
	b.labels = append(b.labels, l)
	w.check(int64(len(b.labels)-1), maxDepth)
}

func (b *body) close() {
	l := b.labels[len(b.labels)-1]
	b.labels = b.labels[:len(b.labels)-1]
	if l.loop != notLoop {
		b.sites[l.loop].fuel = b.outerFuel
		b.totalFuel += b.outerFuel
		b.outerFuel = l.saved
	}
}

func (w *rewriter) blockArity() int {
	start := w.pos
	switch index := w.int(); {
	case w.err != nil:
		return 0
	case index >= int64(len(w.types)):
		w.fail("the module names a type that it does not have")
		return 0
	case index >= 0:
		return w.types[index].params + w.types[index].results
	}
	if w.pos = start; w.wasm[start] == typeEmpty {
		w.pos++
		return 0
	}
	w.valueType()
	return 1
}

func (w *rewriter) branch() {
	b := &w.body
	depth := w.index(len(b.labels), "branch target")
	b.edges++
	b.moves += int64(b.labels[len(b.labels)-1-depth].arity)
}

func (w *rewriter) call(s signature, mayBeGuest, mayBeHost bool) {
	b := &w.body
	b.outerFuel += callFuel + s.params
	b.callSites++
	b.moves += int64(s.params + s.results)
	b.calls = b.calls || mayBeGuest
	if mayBeHost {
		w.mark(afterHost, w.pos)
	}
}
