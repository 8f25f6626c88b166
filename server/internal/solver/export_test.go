package solver

func (s *Session) ChargeSharedEnds(effort int64) { s.shared.charge(effort) }
