<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.interlock</groupId>
    <artifactId>interlock-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>interlock-engine</artifactId>
  <description>The API, the plug-in interfaces and the protocols</description>

  <dependencies>
    <dependency>
      <groupId>dev.interlock</groupId>
      <artifactId>interlock-shm</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>uk.co.real-logic</groupId>
      <artifactId>sbe-tool</artifactId>
      <version>1.38.1</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <executions>
          <execution>
            <id>generate-codecs</id>
            <phase>generate-sources</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <executable>${java.home}/bin/java</executable>
              <classpathScope>compile</classpathScope>
              <arguments>
                <argument>--add-opens=java.base/jdk.internal.misc=ALL-UNNAMED</argument>
                <argument>-Dsbe.output.dir=${project.build.directory}/generated-sources/sbe</argument>
                <argument>-Dsbe.validation.stop.on.error=true</argument>
                <argument>-classpath</argument>
                <classpath/>
                <argument>uk.co.real_logic.sbe.SbeTool</argument>
                <argument>${project.basedir}/src/main/sbe/messages.xml</argument>
              </arguments>
              <sourceRoot>${project.build.directory}/generated-sources/sbe</sourceRoot>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
