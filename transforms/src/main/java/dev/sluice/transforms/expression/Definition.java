package dev.sluice.transforms.expression;

/** A function or operator: checks the arguments of one call, and gives what computes it. */
@FunctionalInterface
interface Definition {
  Typed bind(CallSite call);
}
