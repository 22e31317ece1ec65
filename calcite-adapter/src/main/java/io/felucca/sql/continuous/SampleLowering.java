package io.felucca.sql.continuous;

import io.felucca.planner.rel.Sample;
import io.felucca.planner.rel.StreamProperties;
import io.felucca.runtime.calc.Sampler;
import java.util.List;

/** TABLESAMPLE. */
final class SampleLowering implements Lowering<Sample> {
    @Override
    public Class<Sample> type() {
        return Sample.class;
    }

    @Override
    public int compile(Sample sample, Compilation compilation) {
        return compilation.add(
                new Sampler.Spec(
                        Compilation.types(sample),
                        sample.share(),
                        sample.seed(),
                        StreamProperties.isInsertOnly(sample)),
                compilation.compile(sample.getInput()));
    }

    @Override
    public Line explain(Sample sample, List<String> in) {
        return new Line(sample.description(), in);
    }
}
