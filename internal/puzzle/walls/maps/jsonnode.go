package maps

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
)

// A map is looked for this deep in a JSON text, and among this many of its values.
const (
	maxDepth  = 8
	maxValues = 1 << 18
)

// node is a value within a valid JSON text.
type node struct {
	// key is its key in an object, and "" in an array.
	key    string
	offset int
	text   string
}

// length is how many bytes a value takes, which is all that is kept of it.
type length int

// UnmarshalJSON implements json.Unmarshaler.
func (l *length) UnmarshalJSON(text []byte) error {
	*l = length(len(text))
	return nil
}

// children yields the values in an array or an object. Any other value has none.
func (n node) children(yield func(node) bool) {
	if !n.is('[') && !n.is('{') {
		return
	}
	decoder := json.NewDecoder(strings.NewReader(n.text))
	_, err := decoder.Token()
	var size length
	for err == nil && decoder.More() {
		var child node
		if n.is('{') {
			key, _ := decoder.Token()
			child.key, _ = key.(string)
		}
		err = decoder.Decode(&size)
		end := int(decoder.InputOffset())
		child.offset, child.text = n.offset+end-int(size), n.text[end-int(size):end]
		if err != nil || !yield(child) {
			return
		}
	}
}

func (n node) is(first byte) bool { return n.text != "" && n.text[0] == first }

// first returns the start of an array's first value, which is enough to tell its type.
func (n node) first() node {
	if !n.is('[') {
		return node{}
	}
	return node{text: strings.TrimLeft(n.text[1:], " \t\r\n")}
}

func (n node) isScalar() bool { return n.text != "" && !n.is('[') && !n.is('{') && !n.is(']') }

// scalar returns what a string holds, or how any other value is written.
func (n node) scalar() string {
	text := n.text
	if n.is('"') {
		_ = json.Unmarshal([]byte(n.text), &text) // the whole text is valid
	}
	return text
}

// members returns the values in an array or an object, and stops past the most that are looked at.
// It lets go of the decoder, which holds a copy of each, before they are looked into.
func (n node) members() (members []node) {
	for child := range n.children {
		if members = append(members, child); len(members) > maxValues {
			break
		}
	}
	return members
}

// field returns the member that has a key, or an empty node.
func field(members []node, key string) node {
	if i := slices.IndexFunc(members, func(n node) bool { return n.key == key }); i >= 0 {
		return members[i]
	}
	return node{}
}

func (n node) number() int {
	number, _ := strconv.Atoi(n.text)
	return number
}
