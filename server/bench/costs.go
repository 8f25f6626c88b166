package main

import (
	"encoding/csv"
	"fmt"
	"iter"
	"math"
	"strconv"
	"strings"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"

	pb "example.com/gridpath/gen/gridpath/v1"
)

// Each kind of reply is boiled down to the sum of its finite costs, so that ways can be compared.

func sumFinite(costs ...float64) (sum float64) {
	for _, cost := range costs {
		if !math.IsInf(cost, 1) {
			sum += cost
		}
	}
	return sum
}

func costOf(reply proto.Message) (sum float64) {
	switch reply := reply.(type) {
	case *pb.Result:
		return reply.GetCost()
	case interface{ GetResult() *pb.Result }:
		return reply.GetResult().GetCost()
	case interface{ GetCosts() []float64 }:
		return sumFinite(reply.GetCosts()...)
	case *pb.SolveBatchResponse:
		for _, result := range reply.GetResults() {
			sum += result.GetCost()
		}
	}
	return sum
}

func costOfStream[M proto.Message](replies iter.Seq2[M, error]) (answer, error) {
	sum := 0.0
	for reply, err := range replies {
		if err != nil {
			return nil, err
		}
		sum += costOf(reply)
	}
	return known(sum), nil
}

func costOfJSON(kind protoreflect.MessageDescriptor, replies [][]byte) (sum float64, err error) {
	messageType, err := protoregistry.GlobalTypes.FindMessageByName(kind.FullName())
	if err != nil {
		return 0, err
	}
	for _, text := range replies {
		reply := messageType.New().Interface()
		if err := protojson.Unmarshal(text, reply); err != nil {
			return 0, err
		}
		sum += costOf(reply)
	}
	return sum, nil
}

// costOfSummary reads the line that ends the output of solve and trace.
func costOfSummary(printed string) (cost float64, err error) {
	_, err = fmt.Sscanf(printed[strings.LastIndex(printed, "\ncost ")+1:], "cost %g", &cost)
	return cost, err
}

// costOfTable reads CSV from a row and a column on, and no more than so many columns.
func costOfTable(firstRow, firstCol, cols int) func(string) (float64, error) {
	return func(printed string) (sum float64, err error) {
		rows, err := csv.NewReader(strings.NewReader(printed)).ReadAll()
		if err != nil {
			return 0, err
		}
		for _, row := range rows[min(firstRow, len(rows)):] {
			for _, text := range row[firstCol:][:min(cols, len(row)-firstCol)] {
				cost, err := strconv.ParseFloat(text, 64)
				if err != nil {
					return 0, err
				}
				sum += sumFinite(cost)
			}
		}
		return sum, nil
	}
}
