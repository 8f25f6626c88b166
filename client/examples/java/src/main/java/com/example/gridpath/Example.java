package com.example.gridpath;

import com.example.gridpath.v1.Algorithm;
import com.example.gridpath.v1.Cell;
import com.example.gridpath.v1.Expansion;
import com.example.gridpath.v1.Grid;
import com.example.gridpath.v1.GridPathServiceGrpc;
import com.example.gridpath.v1.GridPathServiceGrpc.GridPathServiceBlockingV2Stub;
import com.example.gridpath.v1.MoveSet;
import com.example.gridpath.v1.Options;
import com.example.gridpath.v1.PutGridRequest;
import com.example.gridpath.v1.Query;
import com.example.gridpath.v1.Result;
import com.example.gridpath.v1.Rules;
import com.example.gridpath.v1.SolveRequest;
import com.example.gridpath.v1.TraceRequest;
import com.example.gridpath.v1.Turns;
import com.google.protobuf.Any;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.rpc.BadRequest;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.StatusException;
import io.grpc.protobuf.StatusProto;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Calls gridpath from Java. */
public record Example(ManagedChannel channel) {

  /** Takes the server's HOST:PORT, if it is not the default. */
  public static void main(String[] args) throws Exception {
    String address = args.length > 0 ? args[0] : "127.0.0.1:50051";
    var channel = Grpc.newChannelBuilder(address, InsecureChannelCredentials.create()).build();
    try {
      new Example(channel).run();
    } finally {
      channel.shutdownNow().awaitTermination(5, TimeUnit.SECONDS);
    }
  }

  private void run() throws InterruptedException, InvalidProtocolBufferException, StatusException {
    Grid track = putGrid(List.of("..#.", "....", ".#.#", "#..."));
    System.out.println("stored: " + track.getId());
    Rules racing =
        Rules.newBuilder().setStepCost(100).setTurns(Turns.newBuilder().setCost(500)).build();
    System.out.println("race track: " + solve(track, racing, between(0, 0, 3, 3)));

    Grid board = Grid.newBuilder().setWidth(7).setHeight(7).build();
    Rules leaping = Rules.newBuilder().setMoveSet(MoveSet.MOVE_SET_DEATH_KNIGHT).build();
    System.out.println("death knight: " + solve(board, leaping, between(6, 6, 0, 1)));
    System.out.println("same square: " + solve(board, leaping, between(6, 6, 6, 6)));
    System.out.println("next square: " + solve(board, leaping, between(6, 6, 6, 5)));

    traceBriefly();

    try {
      solve(board, leaping, between(9, 9, 0, 0));
    } catch (StatusException error) {
      System.out.println("bad request: " + fieldAtFault(error));
    }
  }

  /** A deadline is a point in time, so each call needs a new stub. */
  private GridPathServiceBlockingV2Stub stub() {
    return GridPathServiceGrpc.newBlockingV2Stub(channel).withDeadlineAfter(30, TimeUnit.SECONDS);
  }

  private Grid putGrid(List<String> rows) throws InterruptedException, StatusException {
    var call = stub().putGrid();
    call.write(PutGridRequest.newBuilder().setGrid(Grid.newBuilder().addAllRows(rows)).build());
    call.halfClose();
    return Grid.newBuilder().setId(call.read().getId()).build();
  }

  private String solve(Grid grid, Rules rules, Query query) throws StatusException {
    var request = SolveRequest.newBuilder().setGrid(grid).setRules(rules).setQuery(query).build();
    Result result = stub().solve(request).getResult();
    // An absent cost reads as 0, so ask whether it is there.
    return result.hasCost()
        ? "cost %.0f in %d steps".formatted(result.getCost(), result.getSteps())
        : "no path (%s)".formatted(result.getOutcome());
  }

  /** Reads three expansions of a search that would take millions. */
  private void traceBriefly() throws InterruptedException {
    var request =
        TraceRequest.newBuilder()
            .setGrid(Grid.newBuilder().setWidth(2000).setHeight(2000))
            .setQuery(between(0, 0, 1999, 1999))
            .setOptions(Options.newBuilder().setAlgorithm(Algorithm.ALGORITHM_DIJKSTRA))
            .build();
    var call = stub().trace(request);
    try {
      while (call.hasNext()) {
        for (Expansion expansion : call.read().getBatch().getExpansionsList()) {
          int step = expansion.getStep();
          if (step <= 3) {
            System.out.printf("trace: step %d at cost %.0f%n", step, expansion.getCost());
          }
          if (step == 3) {
            call.cancel("seen enough", null);
          }
        }
      }
    } catch (StatusException error) {
      System.out.println("trace: " + error.getStatus().getCode());
    }
  }

  private static String fieldAtFault(StatusException error)
      throws InvalidProtocolBufferException, StatusException {
    for (Any detail : StatusProto.fromThrowable(error).getDetailsList()) {
      if (detail.is(BadRequest.class)) {
        return detail.unpack(BadRequest.class).getFieldViolations(0).getField();
      }
    }
    throw error;
  }

  private static Query between(int startRow, int startCol, int goalRow, int goalCol) {
    return Query.newBuilder()
        .setStart(Cell.newBuilder().setRow(startRow).setCol(startCol))
        .setGoal(Cell.newBuilder().setRow(goalRow).setCol(goalCol))
        .build();
  }
}
