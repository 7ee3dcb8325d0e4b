package meter

const (
	// fullTank is about how many instructions run between two looks at the stop global.
	fullTank = 1 << 18
	// callFuel is what a caller pays for a call. It covers a short callee, which
	// then needs no check on entry.
	callFuel = 32
	// bulkShift makes a bulk memory instruction cost one unit for eight bytes.
	bulkShift = 3
)

// Two helper functions follow the guest's own, and their types its types.
const (
	helpers     = 2
	helperTypes = "\x60\x00\x00" + // refuel: () -> ()
		"\x60\x01\x7f\x01\x7f" // chargeBulk: (length) -> length
)

func (w *rewriter) refuelFunction() int     { return len(w.functions) }
func (w *rewriter) chargeBulkFunction() int { return len(w.functions) + 1 }
func (w *rewriter) fuelGlobal() int         { return w.globals }
func (w *rewriter) stopGlobal() int         { return w.globals + 1 }

func (w *rewriter) emit(code ...byte)              { w.out = append(w.out, code...) }
func (w *rewriter) emitIndexed(op byte, index int) { w.out = appendUint(append(w.out, op), index) }
func (w *rewriter) emitConst(n int)                { w.out = appendInt(append(w.out, opI32Const), n) }

// emitCharge burns a fixed amount of fuel.
func (w *rewriter) emitCharge(fuel int) {
	w.emitIndexed(opGlobalGet, w.fuelGlobal())
	w.emitConst(fuel)
	w.emitBurn()
}

// emitBurn takes the fuel and an amount from the stack, and refuels if none is left.
func (w *rewriter) emitBurn() {
	w.emit(opI32Sub)
	w.emitIndexed(opGlobalSet, w.fuelGlobal())
	w.emitIndexed(opGlobalGet, w.fuelGlobal())
	w.emit(opI32Const, 0, opI32LtS, opIf, typeEmpty)
	w.emitIndexed(opCall, w.refuelFunction())
	w.emit(opEnd)
}

func (w *rewriter) emitRefuelBody() {
	// Growing by nothing leaves to Go without an import, which would move every function.
	w.emit(0, opI32Const, 0, opMemoryGrow, 0, opDrop)
	w.emitConst(fullTank)
	w.emitIndexed(opGlobalSet, w.fuelGlobal())
	w.emitIndexed(opGlobalGet, w.stopGlobal())
	w.emit(opIf, typeEmpty, opUnreachable, opEnd, opEnd)
}

func (w *rewriter) emitChargeBulkBody() {
	w.emit(0)
	w.emitIndexed(opGlobalGet, w.fuelGlobal())
	w.emit(opLocalGet, 0, opI32Const, bulkShift, opI32ShrU)
	w.emitBurn()
	w.emit(opLocalGet, 0, opEnd)
}

func (w *rewriter) rewriteCode() {
	defined := w.functions[w.imports:]
	if int64(w.uint()) != int64(len(defined)) {
		w.fail("the module is truncated or malformed: its functions and their bodies differ in number")
	}
	w.out = appendUint(w.out, len(defined)+helpers)
	for _, index := range defined {
		w.within(func() {
			w.writeSized(func() { w.rewriteFunction(w.types[index]) })
		})
	}
	w.writeSized(w.emitRefuelBody)
	w.writeSized(w.emitChargeBulkBody)
}

// rewriteFunction adds charges so that no path runs far without meeting one.
// Loops and bulk instructions pay at their sites. A function pays on entry for
// the code outside its loops. One that calls another pays again as it leaves:
// otherwise a deep recursion could pay on the way down, and then run the rest
// of a million frames unchecked on the way up.
func (w *rewriter) rewriteFunction(s signature) {
	w.check(int64(w.end-w.pos), maxFunctionSize)
	b := &w.body
	b.reset(s)
	w.copy(w.readLocals)
	copied := w.pos
	w.scan()
	if w.checkEffort(); w.err != nil {
		return
	}

	// A call outside a loop is enough to pass this, so no recursion is free.
	if b.outerFuel > callFuel {
		w.emitCharge(b.outerFuel)
	}
	if b.calls {
		// Every way out now leads to this block's end, which is the body's own.
		w.emit(opBlock)
		w.emit(s.block...)
	}
	for _, site := range b.sites {
		w.emit(w.wasm[copied:site.pos]...)
		copied = site.pos
		switch site.kind {
		case loopHead:
			w.emitCharge(site.fuel)
		case beforeBulk:
			w.emitIndexed(opCall, w.chargeBulkFunction())
		case afterHost:
			w.emitIndexed(opCall, w.refuelFunction())
		case atReturn:
			w.emitIndexed(opBr, site.depth)
			copied++
		}
	}
	w.emit(w.wasm[copied:w.pos]...)
	if b.calls {
		w.emitCharge(b.totalFuel)
		w.emit(opEnd)
	}
}
