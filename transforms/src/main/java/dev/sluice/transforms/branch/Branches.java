package dev.sluice.transforms.branch;

import dev.sluice.flow.step.Chain;
import dev.sluice.flow.step.Step;
import dev.sluice.flow.step.StepKind;
import dev.sluice.model.job.Options;
import dev.sluice.model.job.Setting;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * The branches of a split, union or route, and whether they keep their parameters to themselves.
 */
record Branches(List<Chain> chains, boolean isolated) {
  /** Reads the branches; the caller gets to see each one's options, for keys of its own. */
  static Branches parse(Setting body, StepKind.Nested nested, Consumer<Options> more) {
    return body.options(
        "branches",
        options -> {
          List<Chain> chains = new ArrayList<>();
          for (Setting branch : options.require("branches").items()) {
            chains.add(
                branch.options(
                    each -> {
                      String name =
                          each.read("name", Setting::text).orElse(Integer.toString(chains.size()));
                      if (chains.stream().anyMatch(other -> other.name().equals(name))) {
                        branch
                            .mistakes()
                            .add(branch.location(), "two branches are named '" + name + "'");
                      }
                      more.accept(each);
                      return each.find("steps")
                          .map(steps -> nested.chain(name, steps))
                          .orElse(new Chain(name, List.of()));
                    }));
          }
          if (chains.isEmpty()) {
            throw body.mistake(body.name() + " needs at least one branch");
          }
          return new Branches(chains, options.flag("isolate_context"));
        });
  }

  Set<String> reads() {
    return names(Step::reads);
  }

  Set<String> sets() {
    return isolated ? Set.of() : names(Step::sets);
  }

  private Set<String> names(Function<Step, Set<String>> of) {
    return chains.stream()
        .flatMap(chain -> chain.links().stream())
        .flatMap(link -> of.apply(link.step()).stream())
        .collect(Collectors.toSet());
  }
}
