<?xml version="1.0" encoding="UTF-8"?>
<!-- NiFi 2's SSL context services. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>io.hivesync.sandbox</groupId>
  <artifactId>ssl-context</artifactId>
  <version>1</version>
  <packaging>pom</packaging>

  <dependencies>
    <dependency>
      <groupId>org.apache.nifi</groupId>
      <artifactId>nifi-ssl-context-service-nar</artifactId>
      <version>2.3.0</version>
      <type>nar</type>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>
</project>
