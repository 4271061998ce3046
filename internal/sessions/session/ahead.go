package session

import (
	"sightglass/internal/formats/trace"
)

const (
	// aheadFrom is the least number of records for which a second core pays.
	aheadFrom = 4096
	// A batch is small enough to stay in the cores' caches.
	batchRecords, batchBytes = 192, 256 << 10
	// Together they hold a few milliseconds of work, so pairing goes on while the reader waits for a busy core.
	batches = 8
)

// A prepared record has had the work done that needs no other record.
type prepared struct {
	trace.Record
	layout  layout
	scanned bool // layout is that of the record's message
}

func (p *prepared) read(from *Stream) error {
	err := from.reader.Scan(&p.Record, p.layout.scan)
	if p.scanned = from.older == nil; !p.scanned {
		p.Record, err = from.older.scrubbed(p.Record, err)
	}
	return err
}

// pair reads up to limit records into the Pairer. The error is the reader's.
func (s *Stream) pair(limit int) error {
	// On a pipe a batch could wait for ever, with records in it that are wanted now.
	if limit >= aheadFrom && len(s.opening) > 0 && s.unread() > batchBytes {
		return s.pairAhead(limit)
	}
	var p prepared
	for range limit {
		if err := p.read(s); err != nil {
			return err
		}
		s.add(&p)
	}
	return nil
}

func (s *Stream) unread() int64 {
	if s.decoded != nil {
		return s.decoded.Size() - s.reader.Offset()
	}
	info, err := s.file.Stat()
	if err != nil {
		return 0
	}
	return info.Size() - s.reader.Offset()
}

// pairAhead is pair with the reading on a goroutine of its own, which has ended when it returns.
func (s *Stream) pairAhead(limit int) (err error) {
	full, free := make(chan []prepared, batches), make(chan []prepared, batches)
	for range batches {
		free <- make([]prepared, 0, batchRecords)
	}
	defer close(free) // should an observer panic
	go func() {
		defer close(full)
		for batch := range free {
			start := s.reader.Offset()
			for batch = batch[:0]; limit > 0 && len(batch) < batchRecords && s.reader.Offset()-start < batchBytes; limit-- {
				if err = batch[:len(batch)+1][len(batch)].read(s); err != nil {
					break
				}
				batch = batch[:len(batch)+1]
			}
			if full <- batch; err != nil || limit == 0 {
				return
			}
		}
	}()
	for batch := range full {
		for i := range batch {
			s.add(&batch[i])
		}
		clear(batch) // large payloads are not held on to
		free <- batch
	}
	return err
}
