package ch

import (
	"cmp"

	"example.com/gridpath/server/internal/work"
)

// Buckets find the costs between many ends of paths and one other at a time (Knopp, Sanders, Schultes,
// Schulz and Wagner, 2007). The search from each kept end leaves its cost in a bucket at every node
// that it reaches, so a search from the other end reads only the buckets where it meets some.
//
// A bucket is a vector over the kept ends, less the chunks that would be empty. Ends in ZOrder
// share most of their nodes with their neighbours, and so fill the fewest chunks.
type Buckets struct {
	query    *Query
	account  *work.Account
	pace     work.Pacer
	opposite *upwardSearch

	buckets []bucket
	// chunks go bucket by bucket, and places says where in the line each belongs.
	chunks []chunk
	places []int32
	line   []chunk
	kept   int
}

// A bucket has count chunks from the first.
type bucket struct{ rank, first, count int32 }

// A deposit is what one group of kept ends leaves: a chunk for each of some nodes.
type deposit struct {
	chunks []chunk
	ranks  []int32
}

const bucketBytes, filedChunkBytes = 12, chunkBytes + 4

// NewBuckets keeps count targets of paths, or else sources, each of which joins the graph by some links.
// Their memory stays reserved in the account. Close them before the query has others.
func (q *Query) NewBuckets(account *work.Account, targets bool, count int, linksOf func(end int) ([]Link, error)) (*Buckets, error) {
	const bytesPerPlace = chunkBytes + 48
	places, kept, opposite := (count+chunkEnds-1)/chunkEnds, &q.forward, &q.backward
	if targets {
		kept, opposite = opposite, kept
	}
	if err := account.Reserve(bytesPerPlace * int64(places)); err != nil {
		return nil, err
	}
	// The first bucket stands for every node without one.
	b := &Buckets{query: q, account: account, pace: work.Pace(account), opposite: opposite, buckets: make([]bucket, 1), line: make([]chunk, places), kept: count}
	deposits, err := b.searchKept(kept, linksOf)
	if err == nil {
		err = b.fill(deposits)
	}
	if err != nil {
		b.Close()
		return nil, err
	}
	return b, nil
}

// Close leaves the query fit for other buckets.
func (b *Buckets) Close() {
	for _, bucket := range b.buckets[1:] {
		b.query.slots[bucket.rank] = 0
	}
}

// search leaves its costs in s.below and the query's hub set.
func (b *Buckets) search(s *upwardSearch, links []Link) error {
	const effortPerVisit = 256
	b.query.searchUp(s, links)
	b.query.forget(s)
	b.query.mergeLabels(s)
	return b.pace.Spend(effortPerVisit * len(s.visits))
}

// searchKept returns the deposit for each place in the line.
func (b *Buckets) searchKept(s *upwardSearch, linksOf func(end int) ([]Link, error)) ([]deposit, error) {
	deposits, g := make([]deposit, len(b.line)), newGroup(b.query)
	defer g.clear()
	for place := range deposits {
		for end := place * chunkEnds; end < min((place+1)*chunkEnds, b.kept); end++ {
			links, err := linksOf(end)
			if err := cmp.Or(err, b.search(s, links)); err != nil {
				return nil, err
			}
			g.add(s, end%chunkEnds)
		}
		needed := g.needed(s)
		if err := cmp.Or(b.account.Cover(g.bytes()), b.account.Reserve(filedChunkBytes*int64(len(needed)))); err != nil {
			return nil, err
		}
		d := deposit{make([]chunk, len(needed)), make([]int32, len(needed))}
		for i, slot := range needed {
			d.chunks[i], d.ranks[i] = g.chunks[slot], g.ranks[slot]
		}
		deposits[place] = d
		g.clear()
	}
	return deposits, nil
}

// fill sorts the deposits into buckets, by counting.
func (b *Buckets) fill(deposits []deposit) error {
	slots, total := b.query.slots, int32(0)
	for _, d := range deposits {
		for _, rank := range d.ranks {
			if slots[rank] == 0 {
				slots[rank], b.buckets = int32(len(b.buckets)), append(b.buckets, bucket{rank: rank})
			}
			b.buckets[slots[rank]].count++
		}
		if err := cmp.Or(b.account.Cover(bucketBytes*int64(cap(b.buckets))), b.pace.Spend(4*len(d.ranks))); err != nil {
			return err
		}
	}
	for i, counted := range b.buckets {
		b.buckets[i], total = bucket{rank: counted.rank, first: total}, total+counted.count
	}
	if err := b.account.Reserve(filedChunkBytes * int64(total)); err != nil {
		return err
	}
	b.chunks, b.places = make([]chunk, total), make([]int32, total)
	for place, d := range deposits {
		for i, rank := range d.ranks {
			bucket := &b.buckets[slots[rank]]
			at := bucket.first + bucket.count
			b.chunks[at], b.places[at], bucket.count = d.chunks[i], int32(place), bucket.count+1
		}
		deposits[place] = deposit{}
		b.account.Release(filedChunkBytes * int64(len(d.ranks)))
		if err := b.pace.Spend(32 * len(d.ranks)); err != nil {
			return err
		}
	}
	return nil
}

// Costs returns the cost between an opposite end and each that is kept, or +Inf where there is no
// path. The caller has the slice until the next call.
func (b *Buckets) Costs(links []Link) ([]float64, error) {
	err := b.search(b.opposite, links)
	for i := range b.line {
		b.line[i] = emptyChunk
	}
	read, reached := len(b.line), &b.query.reached
	for _, v := range b.opposite.below {
		read += b.meet(v.rank, v.cost)
	}
	for _, hub := range reached.members {
		read += b.meet(int32(hub), reached.cost[hub].float())
	}
	return flatten(b.line)[:b.kept], cmp.Or(err, b.pace.Spend(4*read))
}

// meet lowers the line by the paths through a node, and returns how many chunks that read.
func (b *Buckets) meet(rank int32, cost float64) int {
	bucket := &b.buckets[b.query.slots[rank]]
	if bucket.count > 0 {
		minPlus(b.line, b.chunks[bucket.first:], b.places[bucket.first:][:bucket.count], cost)
	}
	return int(bucket.count)
}
