// Package lists has the operations on slices that the standard library lacks.
package lists

import "slices"

// Map returns what of makes of each item, and nil for none.
func Map[Item, Result any](items []Item, of func(Item) Result) []Result {
	results := slices.Grow([]Result(nil), len(items))
	for _, item := range items {
		results = append(results, of(item))
	}
	return results
}

// GroupBy gathers the items that have the same key, in the order of their first.
func GroupBy[Item any, Key comparable](items []Item, key func(Item) Key) (groups [][]Item) {
	places := map[Key]int{}
	for _, item := range items {
		k := key(item)
		if _, seen := places[k]; !seen {
			places[k], groups = len(groups), append(groups, nil)
		}
		groups[places[k]] = append(groups[places[k]], item)
	}
	return groups
}
