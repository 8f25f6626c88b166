package lanes

import (
	"slices"
	"unsafe"

	"example.com/gridpath/server/internal/work"
)

// lines come in bands, so that changing one copies little more than itself.
type lines []*band

type band [64]*Line

const bandBytes, headerBytes = int64(unsafe.Sizeof(band{})), int64(unsafe.Sizeof(Line{}))

func linesBytes(count, length int) int64 {
	return int64(words(count))*(8+bandBytes) + int64(count)*(headerBytes+8*int64(length))
}

func repeatedLines(count int, line Line) lines {
	return slices.Repeat(lines{(*band)(slices.Repeat([]*Line{&line}, len(band{})))}, words(count))
}

func (l lines) at(i int) Line { return *l[i>>6][i&63] }

// own returns a line that may be written to. It first copies whatever l still shares
// of it with base.
func (l *lines) own(meter work.Meter, base lines, i int) (Line, error) {
	shared := base.at(i)
	if line := l.at(i); &line[0] != &shared[0] {
		return line, nil
	}
	if &(*l)[0] == &base[0] {
		if err := meter.Reserve(8 * int64(len(base))); err != nil {
			return nil, err
		}
		*l = slices.Clone(base)
	}
	holder := &(*l)[i>>6]
	if *holder == base[i>>6] {
		if err := meter.Reserve(bandBytes); err != nil {
			return nil, err
		}
		*holder = new(**holder)
	}
	if err := meter.Reserve(headerBytes + 8*int64(len(shared))); err != nil {
		return nil, err
	}
	(*holder)[i&63] = new(slices.Clone(shared))
	return l.at(i), nil
}
