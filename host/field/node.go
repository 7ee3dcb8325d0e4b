package field

import (
	"slices"

	"example.com/scrim/host/record"
)

// Node is a place in a record that some rule reaches. A nil Node is a place that none does.
type Node struct {
	// Field classifies a leaf at this place, and nothing beneath it.
	Field *Field
	// Visible says that something at or beneath this place can be released under some profile.
	Visible bool

	identifying, leadsToIdentifying bool

	members, selected  map[string]*Node
	anyMember, anyItem *Node
	selector           string
}

// Child returns the node of one of a container's items. For a member, isData
// says that only `*` reaches it, so that its key is data and not a configured name.
func (n *Node) Child(container, item *record.Value) (child *Node, isData bool) {
	switch {
	case n == nil:
		return nil, false
	case container.Type == record.Object:
		if child = n.members[item.Key]; child != nil {
			return child, false
		}
		return n.anyMember, true
	case n.selected != nil:
		if child = n.selected[item.Member(n.selector).Text]; child != nil {
			return child, false
		}
	}
	return n.anyItem, false
}

// IsList reports whether the rules expect a list at this place.
func (n *Node) IsList() bool { return n.anyItem != nil || n.selected != nil }

// newNode builds the node that fields reach after depth steps. They come most
// specific first, so the first that ends here wins.
func newNode(fields []*Field, depth int) *Node {
	var (
		n     Node
		steps []step
	)
	for _, f := range fields {
		n.Visible = n.Visible || f.Action != Remove && f.Kind != Drop
		n.leadsToIdentifying = n.leadsToIdentifying || f.Identifies()
		switch {
		case len(f.path) == depth && n.Field == nil:
			n.Field, n.identifying = f, f.Identifies()
		case len(f.path) > depth && !slices.Contains(steps, f.path[depth]):
			steps = append(steps, f.path[depth])
		}
	}
	for _, s := range steps {
		reaching := taking(fields, depth, s)
		if s != s.wildcard() {
			reaching = append(reaching, taking(fields, depth, s.wildcard())...)
		}
		n.attach(s, newNode(reaching, depth+1))
	}
	return &n
}

func taking(fields []*Field, depth int, s step) (taken []*Field) {
	for _, f := range fields {
		if len(f.path) > depth && f.path[depth] == s {
			taken = append(taken, f)
		}
	}
	return taken
}

func (n *Node) attach(s step, child *Node) {
	switch s.move {
	case member:
		n.members = with(n.members, s.name, child)
	case selected:
		n.selector, n.selected = s.name, with(n.selected, s.value, child)
	case anyMember:
		n.anyMember = child
	case anyItem:
		n.anyItem = child
	}
}

func with(nodes map[string]*Node, key string, node *Node) map[string]*Node {
	if nodes == nil {
		nodes = map[string]*Node{}
	}
	nodes[key] = node
	return nodes
}

// wildcard returns the step that reaches whatever s does, and its siblings.
func (s step) wildcard() step {
	if s.move <= anyMember {
		return step{move: anyMember}
	}
	return step{move: anyItem}
}
