package tiled

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sort"
	"strconv"
	"strings"
)

// The names that games commonly give properties and classes, as plain makes them.
var (
	wallNames = []string{"collides", "collide", "collision", "collidable", "solid", "wall", "blocked", "blocking", "obstacle", "impassable"}
	openNames = []string{"walkable", "passable", "traversable"}
	costNames = []string{"cost", "weight", "movecost", "movementcost"}

	separators = strings.NewReplacer("_", "", "-", "", " ", "")
)

// plain makes "isSolid" and "solid" the same, and "move_cost" and "MoveCost".
func plain(name string) string {
	return strings.TrimPrefix(separators.Replace(strings.ToLower(name)), "is")
}

// A meaning is what is said of a tile, an object or a layer. Nil is unsaid.
type meaning struct {
	isWall *bool
	cost   *float64
}

// or fills what is unsaid from a more general meaning.
func (m meaning) or(general meaning) meaning {
	return meaning{cmp.Or(m.isWall, general.isWall), cmp.Or(m.cost, general.cost)}
}

func (m meaning) blocks() bool  { return m.isWall != nil && *m.isWall }
func (m meaning) matters() bool { return m.blocks() || m.cost != nil }

func legendValue(legend map[string]int32, key string) meaning {
	value, listed := legend[key]
	if !listed {
		return meaning{}
	}
	return meaning{new(value == 0), new(float64(value))}
}

// meaningOf goes by the legend, then by properties, and then by the class's name.
func meaningOf(legend map[string]int32, class string, props properties) (m meaning, _ error) {
	for _, p := range props {
		name, value := plain(p.Name), strings.TrimSpace(string(p.Value))
		switch isWallName := slices.Contains(wallNames, name); {
		case isWallName || slices.Contains(openNames, name):
			isSet, isKnown := map[string]bool{"true": true, "1": true, "yes": true, "false": false, "0": false, "no": false}[strings.ToLower(value)]
			if !isKnown {
				return m, fmt.Errorf("%.40q is %.40q, and not true or false", p.Name, value)
			}
			m.isWall = new(m.blocks() || isSet == isWallName)
		case slices.Contains(costNames, name):
			cost, err := strconv.ParseFloat(value, 64)
			if err != nil {
				return m, fmt.Errorf("%.40q is %.40q, and not a number", p.Name, value)
			}
			m.cost = &cost
		}
	}
	if slices.Contains(wallNames, plain(class)) {
		m = m.or(meaning{isWall: new(true)})
	}
	if class != "" {
		m = legendValue(legend, class).or(m)
	}
	return m, nil
}

// A palette has the meaning of each of a map's tiles.
type palette struct {
	byID map[uint32]meaning
	sets []paletteSet // by first id
}

type paletteSet struct {
	firstID   uint32
	general   meaning
	alignment string
}

func newPalette(sets []tileset, options Options) (*palette, error) {
	p := &palette{byID: map[uint32]meaning{}}
	for _, set := range sets {
		err := set.load(options)
		if err == nil {
			err = p.add(&set, options.Legend)
		}
		if err != nil && set.Source != "" {
			return nil, fmt.Errorf("its tileset %.200q: %w", set.Source, err)
		} else if err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(p.sets, func(a, b paletteSet) int { return cmp.Compare(a.firstID, b.firstID) })
	for key := range options.Legend {
		if id, err := strconv.ParseUint(key, 10, 32); err == nil {
			p.byID[uint32(id)] = legendValue(options.Legend, key)
		}
	}
	return p, nil
}

// load reads an external tileset, which cannot name another.
func (t *tileset) load(options Options) error {
	if t.Source == "" {
		return nil
	}
	file, err := options.Open(t.Source)
	if err != nil {
		return err
	}
	defer file.Close()
	var external tileset
	if err := decode(file, &external, options.Guard); err != nil {
		return err
	}
	if root := external.XMLName.Local; root != "" && root != "tileset" {
		return errors.New("the file is no tileset")
	}
	external.FirstGID, external.Source = t.FirstGID, t.Source
	*t = external
	return nil
}

func (p *palette) add(set *tileset, legend map[string]int32) error {
	general, err := meaningOf(legend, "", set.Properties)
	if err != nil {
		return err
	}
	p.sets = append(p.sets, paletteSet{set.FirstGID, general, set.Alignment})
	var older tiles
	for _, id := range slices.Sorted(maps.Keys(set.OldProperties)) {
		older = append(older, tile{ID: id, Properties: set.OldProperties[id]})
	}
	for _, t := range slices.Concat(older, set.Tiles) {
		m, err := meaningOf(legend, cmp.Or(t.Class, t.Type), t.Properties)
		if err != nil {
			return fmt.Errorf("tile %d: %w", t.ID, err)
		}
		if slices.ContainsFunc(t.Shapes.Objects, object.hasExtent) {
			m = m.or(meaning{isWall: new(true)})
		}
		p.byID[set.FirstGID+t.ID] = p.byID[set.FirstGID+t.ID].or(m)
	}
	return nil
}

func (p *palette) setOf(id uint32) paletteSet {
	after := sort.Search(len(p.sets), func(i int) bool { return p.sets[i].firstID > id })
	if after == 0 {
		return paletteSet{}
	}
	return p.sets[after-1]
}

func (p *palette) meaningOf(id uint32) meaning { return p.byID[id].or(p.setOf(id).general) }
