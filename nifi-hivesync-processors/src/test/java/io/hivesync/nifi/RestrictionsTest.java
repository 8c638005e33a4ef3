package io.hivesync.nifi;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import org.apache.nifi.annotation.behavior.Restricted;
import org.apache.nifi.components.ConfigurableComponent;
import org.apache.nifi.controller.ControllerService;
import org.junit.jupiter.api.Test;

class RestrictionsTest {
    @Test
    void exactlyTheComponentsThatLoadJarsAreRestricted() {
        List<ConfigurableComponent> components = new ArrayList<>();
        ServiceLoader.load(org.apache.nifi.processor.Processor.class).forEach(components::add);
        ServiceLoader.load(ControllerService.class).forEach(components::add);
        components.removeIf(component -> !component.getClass().getName().startsWith("io.hivesync."));

        assertThat(components)
                .isNotEmpty()
                .allSatisfy(component -> assertThat(component.getClass().isAnnotationPresent(Restricted.class))
                        .as("%s", component)
                        .isEqualTo(component.getPropertyDescriptors().stream()
                                .anyMatch(property -> property.getName().matches(".*(Jars|Driver Locations)"))));
    }
}
