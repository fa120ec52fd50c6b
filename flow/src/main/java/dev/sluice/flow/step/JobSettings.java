package dev.sluice.flow.step;

import dev.sluice.flow.RejectLimit;
import dev.sluice.model.job.Variables;
import java.time.ZoneId;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a job says outside its steps.
 *
 * @param connections database URLs by name
 * @param digest changes whenever the job would give other rows
 */
public record JobSettings(
    String name,
    Variables variables,
    Map<String, String> connections,
    @Nullable ZoneId zone,
    RejectLimit rejectLimit,
    Supplier<String> digest) {}
