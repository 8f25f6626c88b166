package ch

import (
	"cmp"
	"slices"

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

// A bucket has count chunks from the first. While they are counted, last is the place of the latest.
type bucket struct {
	rank, last   int32
	first, count int
}

// A deposit is a kept end's cost, on its way to a bucket.
type deposit struct {
	cost   float64
	bucket int32
}

const bucketBytes, depositBytes = 24, 16

// NewBuckets keeps count targets of paths, or else sources, each of which joins the graph by some links.
// Their memory stays reserved in the account. Close them, even after an error, before the query has others.
func (q *Query) NewBuckets(account *work.Account, targets bool, count int, linksOf func(end int) ([]Link, error)) (*Buckets, error) {
	const bytesPerEnd = 24 + 8
	kept, opposite := &q.forward, &q.backward
	if targets {
		kept, opposite = opposite, kept
	}
	// The first bucket stands for every node without one.
	b := &Buckets{query: q, account: account, pace: work.Pace(account), opposite: opposite, buckets: make([]bucket, 1), kept: count}
	if err := account.Reserve(bytesPerEnd * int64(count)); err != nil {
		return b, err
	}
	b.line = make([]chunk, (count+chunkEnds-1)/chunkEnds)
	deposits := make([][]deposit, count)
	for end := range deposits {
		links, err := linksOf(end)
		if err == nil {
			deposits[end], err = b.depositsOf(kept, links, int32(end/chunkEnds))
		}
		if err != nil {
			return b, err
		}
	}
	return b, b.fill(deposits)
}

// Close leaves the query fit for other buckets.
func (b *Buckets) Close() {
	for _, bucket := range b.buckets[1:] {
		b.query.bucketOf[bucket.rank] = 0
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

// depositsOf searches from a kept end, and counts the chunks that it needs at its place in the line.
func (b *Buckets) depositsOf(s *upwardSearch, links []Link, place int32) ([]deposit, error) {
	err, reached := b.search(s, links), &b.query.reached
	count := len(s.below) + len(reached.members)
	if err := cmp.Or(err, b.account.Reserve(depositBytes*int64(count))); err != nil {
		return nil, err
	}
	deposits := make([]deposit, 0, count)
	for _, v := range s.below {
		deposits = append(deposits, deposit{v.cost, b.makeRoom(v.rank, place)})
	}
	for _, hub := range reached.members {
		deposits = append(deposits, deposit{reached.cost[hub].float(), b.makeRoom(int32(hub), place)})
	}
	return deposits, b.account.Cover(bucketBytes * int64(cap(b.buckets)))
}

// makeRoom sees that a node's bucket has a chunk for a place, and returns which bucket that is.
func (b *Buckets) makeRoom(rank, place int32) int32 {
	i := &b.query.bucketOf[rank]
	if *i == 0 {
		*i = int32(len(b.buckets))
		b.buckets = append(b.buckets, bucket{rank: rank, last: none})
	}
	b.buckets[*i].extendTo(place)
	return *i
}

// extendTo counts a chunk for a place, unless the latest is for it. Places come in order.
func (b *bucket) extendTo(place int32) {
	b.count += int(uint32(b.last-place) >> 31)
	b.last = place
}

// fill lays out the chunks that were counted, and moves each end's deposits into them.
func (b *Buckets) fill(deposits [][]deposit) error {
	total := 0
	for i, counted := range b.buckets {
		b.buckets[i], total = bucket{rank: counted.rank, last: none, first: total}, total+counted.count
	}
	if err := b.account.Reserve((8*chunkEnds + 4) * int64(total)); err != nil {
		return err
	}
	b.chunks, b.places = slices.Repeat([]chunk{emptyChunk}, total), make([]int32, total)
	for end, own := range deposits {
		for _, d := range own {
			bucket := &b.buckets[d.bucket]
			bucket.extendTo(int32(end / chunkEnds))
			at := bucket.first + bucket.count - 1
			b.chunks[at][end%chunkEnds], b.places[at] = d.cost, bucket.last
		}
		deposits[end] = nil
		b.account.Release(depositBytes * int64(len(own)))
		if err := b.pace.Spend(8 * len(own)); err != nil {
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
	bucket := &b.buckets[b.query.bucketOf[rank]]
	if bucket.count > 0 {
		minPlus(b.line, b.chunks[bucket.first:], b.places[bucket.first:][:bucket.count], cost)
	}
	return bucket.count
}
