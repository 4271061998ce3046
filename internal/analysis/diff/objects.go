package diff

import (
	"slices"

	"github.com/tidwall/gjson"
)

type member struct {
	name  string
	value gjson.Result
}

// membersOf appends an object's members to a list.
func membersOf(members []member, object gjson.Result) []member {
	object.ForEach(func(name, value gjson.Result) bool {
		members = append(members, member{name.Str, value})
		return true
	})
	return members
}

func (c *comparer) members(at path, inA, inB []member) {
	if slices.EqualFunc(inA, inB, func(a, b member) bool { return a.name == b.name }) {
		for i, m := range inA {
			c.compare(at.member(m.name), m.value, inB[i].value)
		}
		return
	}
	c.pairMembers(at, inA, inB, func(a, b member) {
		if a.name != b.name {
			kind := c.noiseBetween(at.member(""), a.name, b.name)
			if kind == "" {
				c.compare(at.member(a.name), a.value, gjson.Result{})
				c.compare(at.member(b.name), gjson.Result{}, b.value)
				return
			}
			c.note(listIgnored, at.member(a.name), text(a.name), text(b.name), kind)
		}
		c.compare(at.member(a.name), a.value, b.value)
	})
}

// pairMembers calls each with every member and its partner, which has no value
// if there is none. Names can be noise, as in an object of things by their
// UUIDs, and those are told apart by their values.
func (c *comparer) pairMembers(at path, inA, inB []member, each func(a, b member)) {
	type key struct {
		name  string
		value uint64
	}
	keys := []func(member) key{
		func(m member) key { return key{name: m.name} },
		func(m member) key {
			if name := Scrub(m.name); name != m.name {
				return key{name, c.digest(at.member(m.name), m.value).hash}
			}
			return key{name: m.name}
		},
		func(m member) key { return key{name: Scrub(m.name)} },
	}
	if c.Mode == Strict {
		keys = keys[:1]
	}
	partner, taken := slices.Repeat([]int{-1}, len(inA)), make([]bool, len(inB))
	for _, keyOf := range keys {
		waiting := map[key][]int{}
		for j, m := range inB {
			if !taken[j] {
				k := keyOf(m)
				waiting[k] = append(waiting[k], j)
			}
		}
		for i, m := range inA {
			if partner[i] >= 0 || len(waiting) == 0 {
				continue
			}
			if k := keyOf(m); len(waiting[k]) > 0 {
				partner[i], taken[waiting[k][0]], waiting[k] = waiting[k][0], true, waiting[k][1:]
			}
		}
	}
	for i, m := range inA {
		if partner[i] < 0 {
			each(m, member{name: m.name})
		} else {
			each(m, inB[partner[i]])
		}
	}
	for j, m := range inB {
		if !taken[j] {
			each(member{name: m.name}, m)
		}
	}
}
