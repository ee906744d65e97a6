<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.interlock</groupId>
    <artifactId>interlock-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>interlock-node</artifactId>
  <description>Configuration and wiring: what a user depends on</description>

  <dependencies>
    <dependency>
      <groupId>dev.interlock</groupId>
      <artifactId>interlock-engine</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.interlock</groupId>
      <artifactId>interlock-shm-transport</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.interlock</groupId>
      <artifactId>interlock-tcp-transport</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.interlock</groupId>
      <artifactId>interlock-verbs-transport</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.interlock</groupId>
      <artifactId>interlock-testkit</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
