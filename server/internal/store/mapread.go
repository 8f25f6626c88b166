package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strconv"
	"strings"

	"example.com/gridpath/server/internal/work"
	"example.com/gridpath/server/pathfind"
)

// A named map is a log. The write that makes revision N is the record N, which is created
// only if absent, so writers take turns with no lease to hold or lose.
//
// Checkpoints, created likewise in order of generation, let older records be removed. That
// frees their keys, and a writer that slept meanwhile may create one again. So a record that
// was read or created counts only if a listing made afterwards shows no newer checkpoint than
// the one that it follows. The newest is never removed, and so no pause is too long.
const (
	mapsFolder = "maps/"
	// mapSuffix sorts before every character of a name, so keys are in order of name. It also
	// keeps file systems from seeing a device in "con", or dropping the dot of "a.".
	mapSuffix         = "!map"
	checkpointsFolder = "checkpoints/"
	recordSuffix      = ".record"
	checkpointSuffix  = ".checkpoint"
)

func mapFolder(name string) string { return mapsFolder + name + mapSuffix + "/" }

func recordKey(name string, revision uint64) string {
	return fmt.Sprintf("%s%020d%s", mapFolder(name), revision, recordSuffix)
}

func checkpointKey(name string, generation uint64) string {
	return fmt.Sprintf("%s%s%020d%s", mapFolder(name), checkpointsFolder, generation, checkpointSuffix)
}

// splitNumber parts the name of one of a map's files into its number and the rest.
func splitNumber(file string) (number uint64, rest string) {
	digits, _, _ := strings.Cut(file, ".")
	number, err := strconv.ParseUint(digits, 10, 64)
	if err != nil || len(digits) != 20 {
		return 0, ""
	}
	return number, file[len(digits):]
}

// OpenMap reads the head of a valid name. What it read stays reserved with the meter.
func (s *Store) OpenMap(ctx context.Context, meter work.Meter, name string) (*Head, error) {
	h, err := s.openMap(ctx, meter, name)
	return h, s.reportOnMap(ctx, "open map", name, err)
}

func (s *Store) openMap(ctx context.Context, meter work.Meter, name string) (*Head, error) {
	newest, hasSlots, err := s.newestRecord(ctx, name)
	if err != nil {
		return nil, err
	}
	h, _, err := s.toNewestCheckpoint(ctx, meter, headAt(name, new(checkpoint)))
	if err == nil {
		h.maySeeSlots = hasSlots
		h, err = s.advance(ctx, meter, h)
	}
	if err == nil && h.revision < newest {
		return nil, damage(fmt.Errorf("record %d is missing", h.revision+1))
	}
	return h, err
}

// Advance returns a head with every write that was answered before it was called. What it
// read stays reserved with the meter.
func (s *Store) Advance(ctx context.Context, meter work.Meter, h *Head) (*Head, error) {
	next, err := s.advance(ctx, meter, h)
	return next, s.reportOnMap(ctx, "read map", h.name, err)
}

func (s *Store) advance(ctx context.Context, meter work.Meter, h *Head) (*Head, error) {
	for {
		next, fault := s.readOn(ctx, meter, h)
		if fault != nil && !errors.Is(fault, ErrDamaged) {
			return nil, fault
		}
		moved, changed, err := s.toNewestCheckpoint(ctx, meter, h)
		switch {
		case err != nil:
			return nil, err
		case changed:
			h = moved
		case fault != nil || next == h:
			return next, fault
		default:
			// Their writer may have yet to make the records durable.
			return next, s.settleRecords(next)
		}
	}
}

// toNewestCheckpoint returns h, unless the store's newest checkpoint is another than h's.
func (s *Store) toNewestCheckpoint(ctx context.Context, meter work.Meter, h *Head) (_ *Head, changed bool, _ error) {
	for missing := uint64(0); ; {
		generation, err := s.highest(ctx, mapFolder(h.name)+checkpointsFolder, checkpointSuffix)
		switch {
		case err != nil || generation == h.checkpoint.generation:
			return h, false, err
		case generation == 0: // Someone has removed the map's files.
			return headAt(h.name, new(checkpoint)), true, nil
		case generation == missing:
			return nil, false, damage(fmt.Errorf("checkpoint %d is listed, but cannot be read", generation))
		}
		r, err := s.readRecord(ctx, meter, checkpointKey(h.name, generation))
		if errors.Is(err, fs.ErrNotExist) {
			missing = generation
			continue
		} else if err != nil {
			return nil, false, err
		}
		c, err := decodeCheckpoint(r, generation)
		if err != nil {
			return nil, false, err
		}
		// By now this key may have been freed and taken by a sleeper. But even a sleeper's
		// checkpoint is true to its revision, and callers list again before they rely on it.
		return h.onto(c), true, nil
	}
}

// highest returns the greatest number of a folder's files that have a suffix, or 0.
func (s *Store) highest(ctx context.Context, folder, suffix string) (highest uint64, err error) {
	err = s.eachChild(ctx, folder, "", func(file string) bool {
		if number, rest := splitNumber(file); rest == suffix {
			highest = max(highest, number)
		}
		return true
	})
	return highest, err
}

// eachChild visits in order the names in a folder that follow after, until visit returns false.
func (s *Store) eachChild(ctx context.Context, folder, after string, visit func(name string) bool) error {
	dog := watch(ctx, readPatience)
	defer dog.stop()
	return s.objects.children(dog, folder, after, func(name string) bool {
		dog.timer.Stop()
		defer dog.timer.Reset(dog.patience)
		return visit(name)
	})
}

// Base reads the grid that an existing map's [Head.Edits] apply to, whose values stay
// reserved with the meter. It fails with [ErrSuperseded] if only later heads can be read.
func (s *Store) Base(ctx context.Context, meter work.Meter, h *Head) (pathfind.Grid, error) {
	g, err := s.readBase(ctx, meter, h)
	return g, s.reportOnMap(ctx, "read map's cells", h.name, err)
}

func (s *Store) readBase(ctx context.Context, meter work.Meter, h *Head) (pathfind.Grid, error) {
	g, err := s.readGrid(ctx, meter, mapFolder(h.name)+h.base.file(), h.base.id())
	if !errors.Is(err, fs.ErrNotExist) {
		return g, err
	}
	latest, err := s.advance(ctx, meter, h)
	if err == nil && latest.base == h.base {
		err = damage(fmt.Errorf("%s is missing", h.base.file()))
	}
	return g, cmp.Or(err, ErrSuperseded)
}
