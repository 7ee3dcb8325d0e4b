package field

import (
	"errors"
	"slices"

	"example.com/scrim/host/record"
)

// Policy is one source's rules, compiled so that a record is classified in one walk.
type Policy struct {
	Root       *Node
	Fields     []*Field
	Namespaces []*Namespace
}

// RuleError is why Compile refused one rule.
type RuleError struct {
	// Path is the rule's path, as it was written.
	Path string
	Err  error
}

func (e *RuleError) Error() string { return e.Path + ": " + e.Err.Error() }

// Compile checks the rules of a source, which is a list if it has many records
// for a subject. Its error joins a RuleError for each rule at fault.
func Compile(rules []Rule, list bool) (*Policy, error) {
	var (
		policy Policy
		errs   []error
	)
	for _, rule := range rules {
		f, err := newField(rule, list)
		if err == nil {
			err = policy.add(f)
		}
		if err != nil {
			errs = append(errs, &RuleError{rule.Path, err})
		}
	}
	if errs != nil {
		return nil, errors.Join(errs...)
	}
	pairHalves(policy.Fields)
	policy.Root = newNode(policy.Fields, 0)
	return &policy, nil
}

func (p *Policy) add(f *Field) error {
	for _, held := range p.Fields {
		if slices.Equal(held.path, f.path) {
			return errors.New("another rule has the same path")
		}
		if selectsByAnotherName(held.path, f.path) {
			return errors.New("the selectors of one list must look at the same member, or an item could match two")
		}
	}
	p.Fields = append(p.Fields, f)
	if f.Namespace == "" {
		return nil
	}
	for _, namespace := range p.Namespaces {
		if namespace.Label == f.Namespace {
			return namespace.add(f)
		}
	}
	p.Namespaces = append(p.Namespaces, &Namespace{f.Namespace, []*Field{f}})
	return nil
}

// selectsByAnotherName reports whether a and b can reach one list and select in it by different members.
func selectsByAnotherName(a, b Path) bool {
	for i := range min(len(a), len(b)) {
		if a[i].move == selected && b[i].move == selected && a[i].name != b[i].name {
			return true
		}
		if a[i] != b[i] && a[i] != b[i].wildcard() && b[i] != a[i].wildcard() {
			break
		}
	}
	return false
}

// Identifying calls visit for each non-empty leaf that the leak check must know.
// A container where a rule expects such a leaf is withheld, but its leaves still count.
func (p *Policy) Identifying(root *record.Value, visit func(Leaf)) {
	identifying(p.Root, Leaf{Value: root, Parent: root, Record: root}, visit)
}

func identifying(node *Node, at Leaf, visit func(Leaf)) {
	if node != nil && node.Field != nil {
		if at.Field = nil; node.identifying {
			at.Field = node.Field
		}
	}
	container := at.Value
	switch {
	case at.Field == nil && (node == nil || !node.leadsToIdentifying):
		return
	case container.IsLeaf():
		if at.Field != nil && container.Text != "" && container.Type != record.Bool {
			visit(at)
		}
		return
	case container.Type == record.Object:
		at.Parent = container
	}
	for i := range container.Items {
		at.Value = &container.Items[i]
		child, _ := node.Child(container, at.Value)
		identifying(child, at, visit)
	}
}
