package io.hivesync.hudi.site;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hudi.client.common.HoodieJavaEngineContext;
import org.apache.hudi.common.function.FunctionWrapper;
import org.apache.hudi.common.function.SerializableFunction;
import org.apache.hudi.storage.StorageConfiguration;

/** Hudi's Java engine without its parallel streams. Their threads are the JVM's own, which have not the NAR's class loader. */
final class SerialEngine extends HoodieJavaEngineContext {
    SerialEngine(StorageConfiguration<?> configuration) {
        super(configuration);
    }

    @Override
    public <I, O> List<O> map(List<I> data, SerializableFunction<I, O> function, int parallelism) {
        return data.stream()
                .map(FunctionWrapper.throwingMapWrapper(function))
                .collect(Collectors.toCollection(ArrayList::new));
    }

    @Override
    public <I, O> List<O> flatMap(List<I> data, SerializableFunction<I, Stream<O>> function, int parallelism) {
        return data.stream()
                .flatMap(FunctionWrapper.throwingFlatMapWrapper(function))
                .collect(Collectors.toCollection(ArrayList::new));
    }
}
